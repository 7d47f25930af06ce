//! Heights as text: Esri ASCII grids and tables of points. Each way of typing one small grid must give that grid.

use super::{rough, run_on_cpu};
use crate::support::{Folder, heights, importing};

#[test]
fn text_grids_as_people_save_them_equal_the_clean_one() {
    let folder = Folder::new();
    let place = "xllcorner 0\nyllcorner 0\ncellsize 2.5";
    let points = "0 2.5 1\n2.5 2.5 2.5\n5 2.5 3\n0 0 4\n2.5 0 5\n5 0 -6\n";
    let utf16 =
        |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let files: [(_, Vec<u8>); 11] = [
        ("a.asc", format!("ncols 3\nnrows 2\n{place}\n1 2.5 3\n4 5 -6\n").into()),
        ("a.ASC", "NCOLS\t3\r\nNROWS 2\r\nXLLCENTER 1\r\nYLLCENTER 1\r\nDX 2,5\r\nDY 2,5\r\n 1 2,5\r\n3 4 5 -6".into()),
        ("a.txt", utf16(&format!("nrows 2\nncols 3\n{place}\nNODATA_value nan\n1e0 +2.5 3 4 5 -6"))),
        ("a.txt", points.into()),
        ("a.xyz", Vec::from_iter(points.lines().rev()).join("\r").into()),
        ("a.xyz", utf16(&points.replace(' ', "\t"))),
        ("a.xyz", format!("# survey\n\nX Y Z\n{}", points.replace('.', ",")).into()),
        ("a.csv", format!("\u{feff}\"x\",\"y\",\"z\"\r\n{},,\r\n", points.replace(' ', ",")).into()),
        ("a.csv", format!("sep=;\nx;y;z\n{}", points.replace(' ', ";").replace('.', ",")).into()),
        ("a.csv", points.replace(' ', ", ").into()),
        ("a.csv", "id,Northing,Easting,Elevation (m)\na,0,0,4\nb,2.5,0,1\nc,0,2.5,5\nd,2.5,2.5,2.5\ne,0,5,-6\nf,2.5,5,3".into()),
    ];
    for (name, bytes) in files {
        folder.write(name, &bytes);
        assert_eq!(run_on_cpu(&folder, name).cell_size, 2.5, "{name}");
        let mut world = importing("", &folder.path(name), "");
        let got = (heights(&mut world), world.cell_size());
        assert_eq!(got, (vec![1.0, 2.5, 3.0, 4.0, 5.0, -6.0], 2.5), "{}", String::from_utf8_lossy(&bytes));
    }
    for (name, text, mentions) in [
        ("b.asc", format!("ncols 3\nnrows 2\n{place}\n1 2 3\n4 5"), ["5 numbers", "needs 6"]),
        ("b.asc", format!("ncols 3\nnrows 2\n{place}\n1 2 3\n4 5 6?"), ["line 7", "`6?`"]),
        ("b.asc", format!("ncols 3\nnrow 2\n{place}\n1 2 3\n4 5 6"), ["line 2", "nrows"]),
        ("b.asc", format!("ncols 99999\nnrows 2\n{place}\n1"), ["99999x2", "16385"]),
        ("b.xyz", format!("{points}7.5 0 1\n10 0 1\n1.1 0 7"), ["regular grid", "gdal_grid"]),
        (
            "b.xyz",
            String::from_iter((0..50).map(|n| format!("{} {} 1\n", rough(n, 3), rough(9, n * n)))),
            ["regular grid", "gdal_grid"],
        ),
        ("b.xyz", format!("{points}5 0 7"), ["(5, 0)", "two heights"]),
        ("b.xyz", format!("{points}5 0"), ["line 7", "three numbers"]),
        ("b.csv", "0,5,0,5,1\n".into(), ["line 1", "no header"]),
        ("b.csv", "x,y,z\n0,0,\"1,422\"\n".into(), ["line 2", "separator"]),
        ("b.csv", "0;0;410,5\n0;1;1.422\n".into(), ["line 2", "thousands"]),
        ("b.csv", "x,y,z\n".into(), ["no points", "b.csv"]),
    ] {
        folder.write(name, text);
        folder.refuses(&format!("run {name}"), &mentions);
    }
}

#[test]
fn a_tables_header_gives_the_order_of_its_columns_or_is_refused_by_name() {
    let folder = Folder::new();
    // Writes a table of six points. In `row`, E, N and Z stand for a point's easting, northing and height.
    let table = |header: &str, row: &str| {
        let point = |index: u32| {
            let [east, north] = [index % 3 * 30, 30 - index / 3 * 30].map(|length| length.to_string());
            row.replace('E', &east).replace('N', &north).replace('Z', &(index + 1).to_string()) + "\n"
        };
        folder.write("a.csv", format!("{header}\n{}", String::from_iter((0..6).map(point))));
    };
    for (header, row) in [
        ("N,E,Z", "N,E,Z"),
        ("e;n;h", "E;N;Z"),
        ("P,N,E,Z,D", "7,N,E,Z,peg"),
        ("n,x,y,z", "7,E,N,Z"),
        ("Z,UTM_N,UTM_E", "Z,N,E"),
        ("POINT_Y,POINT_X,grid_code", "N,E,Z"),
        ("ycoord\txcoord\tzcoord", "N\tE\tZ"),
        ("X (north),Y (east),Z", "N,E,Z"),
        ("Northing (m) Easting (m) Level (m above sea)", "N E Z"),
        ("Hochwert;Rechtswert;Höhe", "N;E;Z"),
        ("Survey of the hill\nN,E,Z\nm,m,m", "N,E,Z"),
        ("# y x z", "N E Z"),
        ("# made by hand", "E N Z"),
        ("Survey,,", "E,N,Z"),
    ] {
        table(header, row);
        let mut world = importing("", &folder.path("a.csv"), "");
        assert_eq!(
            (world.size().width(), heights(&mut world)),
            (3, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]),
            "{header}"
        );
    }
    for header in ["a,b,c", "row,col,z", "N,W,Z"] {
        table(header, "N,E,Z");
        folder.refuses("run a.csv", &["line 1", header, "x, y and z"]);
    }
}
