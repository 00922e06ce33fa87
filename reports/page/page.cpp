#include "reports/page/page.h"

#include <algorithm>
#include <vector>

#include "core/support/error.h"
#include "core/support/source_file.h"

namespace systolix {

std::vector<SourceFile> embedded_page_files();  // defined by cmake/embed.cmake

std::string make_page(std::string_view script, std::string_view json) {
  const std::vector<SourceFile> files = embedded_page_files();
  const auto file = [&](std::string_view name) {
    const auto found = std::ranges::find(files, name, &SourceFile::name);
    SYSTOLIX_CHECK(found != files.end(), "no page file is named {}", name);
    return found->text;
  };
  // '<' occurs only inside strings, where a model's names could otherwise end the element.
  std::string data;
  for (const char letter : json) data += letter == '<' ? "\\u003c" : std::string{letter};
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Systolix</title>
<style>
{}</style>
<body>
<noscript>This report needs JavaScript.</noscript>
<script id="data" type="application/json">{}</script>
<script>
{}
{}</script>
</body>
</html>
)",
                     file("page.css"), data, file("charts.js"), file(script));
}

}  // namespace systolix
