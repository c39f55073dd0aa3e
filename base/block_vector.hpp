#pragma once

#include <boost/container/deque.hpp>

namespace saunter {

// For arrays of millions: unlike a vector it never holds two copies while it grows, and its blocks are large enough
// that, unlike std::deque's, their bookkeeping does not count.
template <class Value>
using BlockVector =
    boost::container::deque<Value, void, boost::container::deque_options_t<boost::container::block_bytes<16384>>>;

}  // namespace saunter
