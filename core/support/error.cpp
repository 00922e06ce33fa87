#include "core/support/error.h"

namespace systolix {

void fail_check(const char* file, int line, const char* condition, const std::string& detail) {
  const std::string_view path = file;
  fail_internal("{}:{}: check `{}` failed{}{}", path.substr(path.rfind('/') + 1), line, condition,
                detail.empty() ? "" : ": ", detail);
}

}  // namespace systolix
