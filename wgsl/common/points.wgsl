// The entry point of a shader that gives each point its `new_value`. Twin of `cpu::Job::points`.

@compute @workgroup_size(WORKGROUP)
fn points(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        result[result_index(at)] = new_value(at, result[result_index(at)]);
    }
}
