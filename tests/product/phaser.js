// Prints, as JSON, what Phaser's own parsers find in a Tiled map or in an atlas.
const path = (module) => require.resolve(`${__dirname}/../../target/node/node_modules/phaser/src/${module}`);
const source = (module) => require(path(module));
// Phaser's device module would ask the browser what it can do, which no parser needs to know.
require.cache[path("device")] = { exports: {}, loaded: true };
const json = JSON.parse(require("fs").readFileSync(process.argv[2]));

function atlas() {
    const frames = {};
    const add = (name, _, ...frame) => ((frames[name] = frame), {});
    source("textures/parsers/JSONHash")({ source: [{ width: 0, height: 0 }], customData: {}, add }, 0, json);
    return frames;
}

function map() {
    const { layers, objects, tilesets } = source("tilemaps/parsers/tiled/ParseJSONTiled")("map", json, false);
    const corner = tilesets[0]?.getTileTextureCoordinates(tilesets[0].total);
    return {
        tiles: layers.flatMap((layer) => layer.data.flat().map((tile) => Math.max(tile.index, 0))),
        objects: Object.fromEntries(objects.map((layer) => [layer.name, layer.objects.map((each) => each.name)])),
        last_tile: corner && [corner.x, corner.y],
    };
}

// Phaser warns of what it cannot read, and goes on.
console.warn = (warning) => {
    throw new Error(warning);
};
console.log(JSON.stringify(json.frames ? atlas() : map()));
