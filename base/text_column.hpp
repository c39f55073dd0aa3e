#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace saunter {

// The cells of a table's column, in no more memory than they take in the file. A cell holds no NUL.
class TextColumn {
 public:
  void push_back(std::string_view cell) {
    if (blocks_.empty() || blocks_.back().size() + cell.size() >= block_size) {
      const bool is_long = !blocks_.empty();
      blocks_.emplace_back().reserve(is_long ? block_size : 0);
    }
    blocks_.back().append(cell).push_back('\0');
    is_blank_ = is_blank_ && cell.empty();
  }
  bool is_blank() const { return is_blank_; }
  // Valid until the column changes.
  std::vector<std::string_view> cells() const {
    std::vector<std::string_view> all;
    for (const std::string& block : blocks_) {
      for (std::size_t at = 0; at < block.size(); at += all.back().size() + 1) all.emplace_back(&block[at]);
    }
    return all;
  }

 private:
  static constexpr std::size_t block_size = 1 << 16;

  std::vector<std::string> blocks_;
  bool is_blank_ = true;
};

}  // namespace saunter
