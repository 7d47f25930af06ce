//! The product as its users meet it: the command, its files, the library and the window.

mod adapters;
mod automata;
mod bad_input;
mod bench;
mod command;
mod corrections;
mod cover;
mod dungeons;
mod elevation;
mod elevation_archives;
mod elevation_formats;
mod elevation_headers;
mod elevation_support;
mod elevation_tiles;
mod engines;
#[cfg(target_os = "linux")]
mod faults;
mod fields;
mod files;
mod first_run;
mod floor_checker;
mod floors;
mod golly;
mod heightmaps;
mod hydraulic;
mod importers;
mod lakes;
mod landscape;
mod layouts;
mod level_checker;
mod levels;
mod library;
mod life_steps;
mod long_lists;
mod mangled;
#[cfg(target_os = "linux")]
mod manners;
mod manual;
mod measures;
mod mesh_reader;
mod meshes;
#[cfg(unix)]
mod nothing_lost;
mod patterns;
mod places;
mod read_back;
mod recipes;
mod rivers;
mod roads;
mod rule_files;
mod scenery;
mod step_order;
mod support;
mod terrain;
mod tiled_exporters;
mod tiled_maps;
mod tiled_objects;
mod tiled_prefabs;
mod tiled_references;
mod tiled_samples;
mod tiled_tilesets;
mod tilesets;
mod users_files;
#[cfg(target_os = "linux")]
mod window;
