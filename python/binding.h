// What the parts of systolix._core share. Whatever can take long lets go of the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "api/systolix.h"

namespace systolix::python {

namespace nb = nanobind;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// A model's names need not be UTF-8.
nb::str to_str(std::string_view text);

// For a job's `progress`: it lets Ctrl-C end the job.
ShareDone signal_check();

// For a job's `notify`: the note becomes a Python warning.
void warn(const std::string& note);

void bind_models(nb::module_& module);
void bind_sessions(nb::module_& module);
void bind_jobs(nb::module_& module);

}  // namespace systolix::python
