#pragma once
#include <deque>
#include <string>

#include "esphome/components/media_player/media_player.h"
#include "esphome/components/microphone/microphone.h"
#include "esphome/core/component.h"

namespace esphome::bench {

// One line to the test.
void report(const std::string &what, const std::string &detail = "");
// Obeys the lines that the test has sent.
void obey(class Microphone *microphone, class Player *player);

// The room goes on in real time, so what is said while this is off is lost.
class Microphone : public microphone::Microphone, public Component {
 public:
  void start() override;
  void stop() override;
  void loop() override;
  std::deque<uint8_t> speech;

 protected:
  uint32_t heard_until_{0};
};

// The test fetches and decodes each address, and says when it has been played.
class Player : public media_player::MediaPlayer {
 public:
  media_player::MediaPlayerTraits get_traits() override;
  void become(media_player::MediaPlayerState next);

 protected:
  void control(const media_player::MediaPlayerCall &call) override;
};

}  // namespace esphome::bench
