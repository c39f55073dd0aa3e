#include "adapters/mock/serving/json_text.hpp"

#include <nlohmann/json.hpp>

namespace saunter::simulated {

std::string json_member(std::string_view json, const char* name) {
  const auto object = nlohmann::json::parse(json, nullptr, false);
  return object.contains(name) && object[name].is_string() ? object[name].get<std::string>() : "";
}

// Not through `iso_text`, which would take half the time of a page.
JsonText& JsonText::operator<<(WallTime time) {
  using namespace std::chrono;
  const auto midnight = floor<days>(time);
  const year_month_day date{midnight};
  const hh_mm_ss clock{floor<seconds>(time - midnight)};
  const std::size_t start = text_.size();
  text_.append("0000-00-00T00:00:00");
  const auto put = [&](std::size_t at, std::int64_t value) {
    text_[start + at] = static_cast<char>('0' + value / 10);
    text_[start + at + 1] = static_cast<char>('0' + value % 10);
  };
  put(0, static_cast<int>(date.year()) / 100);
  put(2, static_cast<int>(date.year()) % 100);
  put(5, static_cast<unsigned>(date.month()));
  put(8, static_cast<unsigned>(date.day()));
  put(11, clock.hours().count());
  put(14, clock.minutes().count());
  put(17, clock.seconds().count());
  return *this;
}

}  // namespace saunter::simulated
