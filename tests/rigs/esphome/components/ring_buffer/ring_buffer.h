#pragma once
#include <cstdint>
#include <memory>
#include <vector>

namespace esphome::ring_buffer {

// Everything runs on one thread here, so a vector will do.
struct RingBuffer {
  static std::unique_ptr<RingBuffer> create(size_t size) { return std::make_unique<RingBuffer>(size); }
  explicit RingBuffer(size_t size) : size(size) {}
  void write(const void *data, size_t length) {
    bytes.insert(bytes.end(), (const uint8_t *) data, (const uint8_t *) data + length);
    if (bytes.size() > size)
      bytes.erase(bytes.begin(), bytes.end() - size);
  }
  size_t size;
  std::vector<uint8_t> bytes;
};

}  // namespace esphome::ring_buffer
