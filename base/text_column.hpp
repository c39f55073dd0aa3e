#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace saunter {

// The cells of a table's column, in no more memory than they take in the file. A cell holds no NUL.
class TextColumn {
 public:
  void push_back(std::string_view cell) { text_.append(cell).push_back('\0'); }
  bool is_blank() const { return text_.find_first_not_of('\0') == std::string::npos; }
  // Valid until the column changes.
  std::vector<std::string_view> cells() const {
    std::vector<std::string_view> all;
    for (std::size_t at = 0; at < text_.size(); at += all.back().size() + 1) all.emplace_back(&text_[at]);
    return all;
  }

 private:
  std::string text_;
};

}  // namespace saunter
