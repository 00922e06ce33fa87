// systolix._core, on which the Python package is built: its errors, and the options that calls
// share.
#include <chrono>
#include <thread>

#include "api/spelling.h"
#include "python/binding.h"

namespace systolix::python {
namespace {

void raise(const char* type, const Error& error) {
  const nb::str message = to_str(respell(error.what(), Caller::kPython));
  const nb::object made = nb::module_::import_("systolix.errors").attr(type)(message, error.code());
  PyErr_SetObject(made.type().ptr(), made.ptr());
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const UserError& error) {
    raise("UserError", error);
  } catch (const RunError& error) {
    raise("RunError", error);
  } catch (const MissingToolError& error) {
    raise("MissingToolError", error);
  } catch (const Error& error) {
    raise("InternalError", error);
  }
}

void bind_options(nb::module_& module) {
  nb::class_<ImportOptions>(module, "ImportOptions")
      .def("__init__",
           [](ImportOptions* self, const std::vector<std::pair<std::string, Shape>>& shapes,
              const std::vector<std::string>& cut_at, std::string_view rounding) {
             new (self) ImportOptions{{}, cut_at, rounding_named(rounding)};
             for (const auto& [input, shape] : shapes) self->shapes.push_back({input, shape});
           });
  nb::class_<TargetChoice>(module, "TargetChoice")
      .def("__init__",
           [](TargetChoice* self, const std::filesystem::path& name,
              const std::vector<std::string>& settings) {
             new (self) TargetChoice{name, settings};
           })
      .def("is_given", &TargetChoice::is_given)
      .def("check", [](const TargetChoice& target) { target.load(); });
  nb::class_<EngineChoice>(module, "EngineChoice")
      .def("__init__",
           [](EngineChoice* self, std::string_view engine, const std::filesystem::path& rtl,
              int stalls) {
             new (self) EngineChoice{engine_named(engine), rtl, stalls};
           })
      .def_prop_ro("name", [](const EngineChoice& choice) { return name_of(choice.engine); });
}

}  // namespace

nb::str to_str(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

// Python shows a signal only to the thread that it interrupts.
ShareDone signal_check() {
  using Clock = std::chrono::steady_clock;
  return [last = Clock::now(), caller = std::this_thread::get_id()](double /*share*/) mutable {
    if (std::this_thread::get_id() != caller) return;
    if (Clock::now() - last < std::chrono::milliseconds(100)) return;
    last = Clock::now();
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
}

void warn(const std::string& note) {
  const nb::gil_scoped_acquire gil;
  nb::module_::import_("warnings").attr("warn")(to_str(respell(note, Caller::kPython)));
}

}  // namespace systolix::python

NB_MODULE(_core, module) {
  using namespace systolix::python;
  // Each Session of a notebook is still alive when Python exits.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(translate);
  module.attr("version") = SYSTOLIX_VERSION;
  bind_options(module);
  bind_models(module);
  bind_sessions(module);
  bind_jobs(module);
}
