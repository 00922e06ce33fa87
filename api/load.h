// A program from a file, whether that holds one or a model.
#pragma once

#include "api/choices.h"
#include "frontend/load.h"

namespace systolix {

// The same program for another memory, clock or part. Other hardware is "wrong-target".
Program retarget(Program program, const TargetChoice& target);

Program load_or_compile(const std::filesystem::path& file, const TargetChoice& target = {},
                        const ImportOptions& import = {}, const Notify& notify = {});

// From assembly text. One that names no target is for `target`.
Program assemble_file(const std::filesystem::path& file, const TargetChoice& target = {});

}  // namespace systolix
