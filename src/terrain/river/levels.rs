//! Setting the level of the water all along a network of rivers. It is under its banks, never climbs, and is
//! never under the water that it runs into.

use super::{Junction, River};
use crate::terrain::line::{Mouth, Station};

/// Sets the water's levels. Each station's height must be the highest that its banks allow, and becomes the
/// level of its water. Each river must come before those that run into it. `base` is the sea level.
pub fn settle(rivers: &mut [River], base: f64) {
    fall_downstream(rivers);
    back_up(rivers, base);
}

/// Goes downstream, from the tributaries. Water falls to whatever is lowest so far, and a lake starts it
/// anew.
fn fall_downstream(rivers: &mut [River]) {
    for index in (0..rivers.len()).rev() {
        let River { stations, lakes, joins, .. } = &mut rivers[index];
        let mut highest = f64::INFINITY;
        let mut is_outlet = false;
        for (station, lake) in stations.iter_mut().zip(lakes) {
            // The station after a lake is on its sill, whatever the banks further down allow.
            let between_banks = if is_outlet { highest } else { station.position.z.min(highest) };
            station.position.z = lake.unwrap_or(between_banks);
            highest = station.position.z;
            is_outlet = lake.is_some();
        }
        let arriving = stations[stations.len() - 2].position.z;
        if let Some(Junction { river, station }) = *joins {
            let junction = &mut rivers[river].stations[station].position.z;
            *junction = junction.min(arriving);
        }
    }
}

/// Goes upstream, from the mouths. Water backs up behind the sea, a lake or the river that it joins.
fn back_up(rivers: &mut [River], base: f64) {
    for index in 0..rivers.len() {
        let junction = rivers[index].joins.map(|Junction { river, station }| rivers[river].stations[station]);
        let outfall = junction.map_or(base, |junction| junction.position.z);
        let River { stations, lakes, mouth, .. } = &mut rivers[index];
        if *mouth != Mouth::Border
            && let Some(last) = stations.last_mut()
        {
            last.position.z = outfall;
        }
        if let Some(junction) = junction {
            // A tributary has come down to the other river's level by the time that it enters that one's bed.
            let in_bed = |(station, lake): &(&mut Station, &Option<f64>)| {
                lake.is_none() && station.at().distance(junction.at()) < junction.width
            };
            for (station, _) in stations.iter_mut().zip(&*lakes).rev().take_while(in_bed) {
                station.position.z = outfall;
            }
        }
        let mut lowest = outfall;
        for station in stations.iter_mut().rev() {
            lowest = lowest.max(station.position.z);
            station.position.z = lowest;
        }
    }
}
