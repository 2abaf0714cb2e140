#pragma once
#include <algorithm>

#include "esphome/components/ring_buffer/ring_buffer.h"

namespace esphome::audio {

// ESPHome's own needs FreeRTOS.
struct RingBufferAudioSource {
  static std::unique_ptr<RingBufferAudioSource> create(std::shared_ptr<ring_buffer::RingBuffer> ring, size_t piece,
                                                       size_t) {
    return std::unique_ptr<RingBufferAudioSource>(new RingBufferAudioSource{ring, piece});
  }
  void fill(int, bool) {}
  size_t available() const { return std::min(piece, ring->bytes.size()); }
  const uint8_t *data() const { return ring->bytes.data(); }
  void consume(size_t length) { ring->bytes.erase(ring->bytes.begin(), ring->bytes.begin() + length); }
  void clear_buffered_data() { ring->bytes.clear(); }
  std::shared_ptr<ring_buffer::RingBuffer> ring;
  size_t piece;
};

}  // namespace esphome::audio
