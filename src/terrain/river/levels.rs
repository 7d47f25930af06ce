//! The level of the water all along a network of rivers: under its banks, never climbing, and never under the water that
//! it runs into.

use super::Reach;
use crate::terrain::line::{Mouth, Station};

/// Each station's height must be the highest that its banks allow, and becomes the level of its water.
/// Each reach comes before those that run into it. `base` is the sea level.
pub fn settle(reaches: &mut [Reach], base: f64) {
    // Downstream, from the tributaries: water falls to whatever is lowest so far, and a lake starts it anew.
    for index in (0..reaches.len()).rev() {
        let Reach { stations, lakes, joins, .. } = &mut reaches[index];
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
        if let Some((river, station)) = *joins {
            let junction = &mut reaches[river].stations[station].position.z;
            *junction = junction.min(arriving);
        }
    }
    // Upstream, from the mouths: water backs up behind the sea, a lake or the river that it joins.
    for index in 0..reaches.len() {
        let junction = reaches[index].joins.map(|(river, station)| reaches[river].stations[station]);
        let outfall = junction.map_or(base, |junction| junction.position.z);
        let Reach { stations, lakes, mouth, .. } = &mut reaches[index];
        if let Some(last) = stations.last_mut().filter(|_| *mouth != Mouth::Border) {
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
