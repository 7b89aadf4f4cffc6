#pragma once

namespace demoforge::carry {

// MuJoCo calls glibc's sin, sincos and pow, whose last bits depend on the processor, and it has no
// hook for them. This points its own import table, and no other library's, at portable ones. Call
// it once, before MuJoCo is used.
void make_engine_math_portable();

}  // namespace demoforge::carry
