//! The WebAssembly module that the pages load. It carries values between JavaScript and `terrakiln::web`, and packs and
//! unpacks the zips in which several files travel together.
#![cfg(target_family = "wasm")]

use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use js_sys::{Map, Uint8Array};
use terrakiln::web::{self, Bundle, Consent, Inbox, Input, Kept, Request, Side};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
extern "C" {
    /// The object in `viewer.js` that answers each [`Request`]. Files are a `Map` from paths to bytes.
    pub type Page;
    #[wasm_bindgen(method)]
    fn choose(this: &Page);
    #[wasm_bindgen(method)]
    fn download(this: &Page, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method)]
    fn store(this: &Page, path: &str, bytes: &[u8]);
    #[wasm_bindgen(method)]
    fn keep(
        this: &Page,
        files: Map,
        name: Option<&str>,
        unsaved: bool,
        code: Option<&str>,
        title: &str,
        picture: Option<Uint8Array>,
    );
    #[wasm_bindgen(method)]
    fn opened(this: &Page);
    #[wasm_bindgen(method)]
    fn followed(this: &Page);
    #[wasm_bindgen(method, js_name = confirmLink)]
    fn confirm_link(this: &Page, code: &str, reason: &str);
    #[wasm_bindgen(method)]
    fn typing(this: &Page, is_typing: bool);
    #[wasm_bindgen(method, js_name = setAside)]
    fn set_aside(this: &Page);
    #[wasm_bindgen(method)]
    fn restored(this: &Page);
    #[wasm_bindgen(method)]
    fn share(this: &Page, code: &str);
    #[wasm_bindgen(method)]
    fn leave(this: &Page, is_forwards: bool);
    #[wasm_bindgen(method)]
    fn copy(this: &Page, text: &str);
    #[wasm_bindgen(method)]
    fn announce(this: &Page, message: &str);
    #[wasm_bindgen(method)]
    fn status(this: &Page, title: &str, is_busy: bool);
    #[wasm_bindgen(method)]
    fn say(this: &Page, message: &str);

    /// Work that the page has kept: the values that `keep` was given.
    pub type Work;
    #[wasm_bindgen(method, getter)]
    fn files(this: &Work) -> Map;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Work) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn unsaved(this: &Work) -> bool;

    #[wasm_bindgen(js_namespace = console)]
    fn error(message: &str);
}

/// Sends a panic's message to the browser's console, where it would otherwise show only as a trap.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| error(&panic.to_string())));
}

/// Copies a JavaScript `Map` of paths to bytes.
fn bundle(files: &Map) -> Bundle {
    let mut bundle = Bundle::new();
    files.for_each(&mut |bytes, path| {
        bundle.insert(path.as_string().unwrap_or_default().into(), Uint8Array::from(bytes).to_vec());
    });
    bundle
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether the name of a file, or of a folder that it is in, starts with a dot.
fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// The files that were given, and those in each zip among them, since that is how several are saved. A zip that holds
/// no recipe is also kept whole, since a recipe may name it as a heightmap. The zips may hold `max_bytes` in all.
fn unzipped(files: &Map, max_bytes: u32) -> Result<Bundle, JsError> {
    let (zips, mut all): (Bundle, Bundle) =
        bundle(files).into_iter().partition(|(path, _)| has_extension(path, "zip"));
    let mut bytes_left = u64::from(max_bytes);
    for (zip_path, zip_bytes) in zips {
        let mut archive = zip::ZipArchive::new(Cursor::new(zip_bytes))?;
        let mut has_recipe = false;
        for index in 0..archive.len() {
            let entry = archive.by_index(index)?;
            let Some(path) = entry.enclosed_name() else { continue };
            if !entry.is_file() || is_hidden(&path) {
                continue;
            }
            has_recipe |= has_extension(&path, "toml");
            let mut bytes = Vec::new();
            let length = entry.take(bytes_left + 1).read_to_end(&mut bytes)? as u64;
            if length > bytes_left {
                return Err(JsError::new("This zip holds more than a page takes at once"));
            }
            bytes_left -= length;
            all.insert(path, bytes);
        }
        if !has_recipe {
            all.insert(zip_path, archive.into_inner().into_inner());
        }
    }
    Ok(all)
}

/// Copies work from the page into the viewer's form of it.
fn kept(work: Work) -> Kept {
    Kept { files: bundle(&work.files()), name: work.name().map(PathBuf::from), unsaved: work.unsaved() }
}

/// A zip of some files. It is compressed lightly, since the page waits for it.
fn zipped(files: &Bundle) -> zip::result::ZipResult<Vec<u8>> {
    let options = zip::write::SimpleFileOptions::default().compression_level(Some(2));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file_from_path(path, options)?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Downloads the files that were written for the path that the user `typed`. One file comes as it is, unless that path
/// was a folder's. Anything else comes as a zip that is named after the path.
fn download(page: &Page, typed: &Path, files: &Bundle) {
    let file_name =
        |path: &Path| path.file_name().unwrap_or("export".as_ref()).to_string_lossy().into_owned();
    if let [(path, bytes)] = Vec::from_iter(files)[..]
        && !path.parent().is_some_and(|folder| folder.ends_with(typed))
    {
        page.download(&file_name(path), bytes);
        return;
    }
    let stem = file_name(&typed.with_extension("")).replace("{floor}", "").replace("{seed}", "");
    match zipped(files) {
        Ok(bytes) => page.download(&format!("{}.zip", stem.trim_matches(['-', '_', ' '])), &bytes),
        Err(error) => page.say(&format!("cannot make a zip: {error}")),
    }
}

/// Passes one of the viewer's requests to the page's method for it.
fn answer(page: &Page, request: Request) {
    match request {
        Request::Choose => page.choose(),
        Request::Download(name, files) => download(page, name, &files),
        Request::Store(path, bytes) => page.store(&path.to_string_lossy(), bytes),
        Request::Keep(Kept { files, name, unsaved }, code, description) => {
            let map = Map::new();
            for (path, bytes) in files {
                map.set(&path.to_str().into(), &Uint8Array::from(&bytes[..]));
            }
            let picture = description.picture.as_deref().map(Uint8Array::from);
            page.keep(map, name.as_deref().and_then(Path::to_str), unsaved, code, &description.name, picture);
        }
        Request::Opened => page.opened(),
        Request::Followed => page.followed(),
        Request::ConfirmLink(code, reason) => page.confirm_link(code, reason),
        Request::Typing(is_typing) => page.typing(is_typing),
        Request::SetAside => page.set_aside(),
        Request::Restored => page.restored(),
        Request::Share(code) => page.share(code),
        Request::Leave(side) => page.leave(side == Side::After),
        Request::Copy(text) => page.copy(text),
        Request::Announce(message) => page.announce(message),
        Request::Status(title, is_busy) => page.status(title, is_busy),
    }
}

/// The viewer. Each method but `run` queues the [`Input`] of its name.
#[wasm_bindgen]
#[derive(Default)]
pub struct Viewer(Inbox);

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs the viewer on a canvas, from this tab's `earlier` work and its `given` files. It ends only if it fails.
    pub async fn run(
        &self,
        canvas: HtmlCanvasElement,
        page: Page,
        earlier: Option<Work>,
        given: Map,
    ) -> Result<(), JsError> {
        let ask = Rc::new(move |request: Request| answer(&page, request));
        Ok(self.0.view(canvas, earlier.map(kept), bundle(&given), ask).await?)
    }

    /// Gives the viewer files that were dropped. Zips among them may hold `max_bytes` in all.
    pub fn dropped(&self, files: &Map, max_bytes: u32) -> Result<(), JsError> {
        self.0.send(Input::Dropped(unzipped(files, max_bytes)?));
        Ok(())
    }

    /// Gives the viewer files from the picker. Zips among them may hold `max_bytes` in all.
    pub fn picked(&self, files: &Map, max_bytes: u32) -> Result<(), JsError> {
        self.0.send(Input::Picked(unzipped(files, max_bytes)?));
        Ok(())
    }

    pub fn restore(&self, work: Work, given: &Map) {
        self.0.send(Input::Restore(kept(work), bundle(given)));
    }

    pub fn link(&self, code: String) {
        self.0.send(Input::Link(code, Consent::NotAsked));
    }

    /// Follows a heavy link that the user has agreed to open, and perhaps to run.
    #[wasm_bindgen(js_name = agreedLink)]
    pub fn agreed_link(&self, code: String, runs: bool) {
        self.0.send(Input::Link(code, if runs { Consent::Run } else { Consent::OpenOnly }));
    }

    pub fn revisit(&self, work: Work) {
        self.0.send(Input::Revisit(kept(work)));
    }

    pub fn touch(&self) {
        self.0.send(Input::Touch);
    }

    pub fn r#type(&self, erased: usize, text: String) {
        self.0.send(Input::Type(erased, text));
    }

    pub fn enter(&self) {
        self.0.send(Input::Enter);
    }

    pub fn paste(&self, text: String) {
        self.0.send(Input::Paste(text));
    }

    pub fn say(&self, message: String) {
        self.0.send(Input::Say(message));
    }

    pub fn hold(&self) {
        self.0.send(Input::Hold);
    }

    pub fn share(&self) {
        self.0.send(Input::Share);
    }
}

/// A run of a recipe, which can be cancelled.
#[wasm_bindgen]
#[derive(Default)]
pub struct Run(terrakiln::Monitor);

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a recipe's text on the backend `auto`, `gpu` or `cpu`, and returns its summary as JSON.
    pub async fn summary(&self, recipe: String, backend: String) -> Result<String, JsError> {
        Ok(web::run(&recipe, &backend, &self.0).await?)
    }

    pub fn cancel(&self) {
        self.0.cancel();
    }
}

/// The runs whose digests are recorded, each as the arguments of `terrakiln run`.
#[wasm_bindgen]
pub fn checks() -> Vec<String> {
    web::recorded_runs()
}

/// Makes one of those runs, and returns JSON that says whether its digests agree with the recorded ones.
#[wasm_bindgen]
pub async fn check(arguments_of_run: String, backend: String) -> Result<String, JsError> {
    Ok(web::check(&arguments_of_run, &backend).await?)
}

/// Times one case of the benchmark with its side divided by `shrink`, and returns the results as JSON.
#[wasm_bindgen]
pub async fn bench(case_name: String, shrink: u32) -> Result<String, JsError> {
    Ok(web::bench(&case_name, shrink).await?)
}
