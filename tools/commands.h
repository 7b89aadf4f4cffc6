#pragma once

#include "cli.h"

// Each declares a command's arguments, and returns what the command does.
namespace demoforge::tools {

Action define_ablate(Arguments& arguments);
Action define_audit(Arguments& arguments);
Action define_bench(Arguments& arguments);
Action define_eval(Arguments& arguments);
Action define_export(Arguments& arguments);
Action define_fonts(Arguments& arguments);
Action define_generate(Arguments& arguments);
Action define_glyph(Arguments& arguments);
Action define_info(Arguments& arguments);
Action define_merge(Arguments& arguments);
Action define_reproduce(Arguments& arguments);
Action define_select(Arguments& arguments);
Action define_sign(Arguments& arguments);
Action define_train(Arguments& arguments);
Action define_verify(Arguments& arguments);
Action define_view(Arguments& arguments);

}  // namespace demoforge::tools
