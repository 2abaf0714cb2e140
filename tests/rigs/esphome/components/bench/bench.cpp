#include "bench.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <poll.h>
#include <unistd.h>

#include <fstream>

#include "esphome/components/voice_assistant/voice_assistant.h"
#include "esphome/core/hal.h"

// ESPHome has no setting for either: it listens on every interface, at a port that is built in.
extern "C" int bind(int socket, const sockaddr *, socklen_t) noexcept {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(atoi(getenv("BENCH_PORT")));
  return ((decltype(&bind)) dlsym(RTLD_NEXT, "bind"))(socket, (sockaddr *) &address, sizeof address);
}

namespace esphome::bench {

using namespace media_player;

void report(const std::string &what, const std::string &detail) {
  printf("%s %s\n", what.c_str(), detail.c_str());
  fflush(stdout);
}

void obey(Microphone *microphone, Player *player) {
  auto *assistant = voice_assistant::global_voice_assistant;
  static bool woken = false;  // A device listens for its wake word only between turns.
  if (woken && !assistant->is_running()) {
    woken = false;
    assistant->set_wake_word("Okay Nabu");
    assistant->request_start(false, true);
  }
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 0) > 0;) {
    std::string line;
    for (char letter = 0; letter != '\n'; line += letter) {
      if (read(STDIN_FILENO, &letter, 1) != 1)
        _exit(0);
    }
    line.pop_back();
    if (line == "wake") {
      woken = true;
    } else if (line == "stop") {
      assistant->request_stop();
    } else if (line == "played") {
      player->become(MEDIA_PLAYER_STATE_IDLE);
    } else if (line == "mute" || line == "unmute") {
      microphone->set_mute_state(line == "mute");
    } else {
      std::ifstream file(line, std::ios::binary);
      microphone->speech.insert(microphone->speech.end(), std::istreambuf_iterator<char>(file), {});
    }
  }
}

void Microphone::start() {
  state_ = microphone::STATE_RUNNING;
  report("microphone", "on");
}

void Microphone::stop() {
  state_ = microphone::STATE_STOPPED;
  report("microphone", "off");
}

void Microphone::loop() {
  // At most one block in a pass, so that a stall on a busy machine overflows nothing.
  if (millis() - heard_until_ < 32)
    return;
  heard_until_ = std::max(heard_until_ + 32, std::max(millis(), 500u) - 500);
  std::vector<uint8_t> block(1024);
  for (size_t at = 0; at < block.size(); at++) {
    if (speech.empty()) {
      block[at] = at % 2 ? 0 : rand() % 8;
    } else {
      block[at] = speech.front();
      speech.pop_front();
    }
  }
  if (is_running())
    data_callbacks_.call(block);
}

MediaPlayerTraits Player::get_traits() {
  MediaPlayerTraits traits;
  traits.get_supported_formats().push_back({"flac", 48000, 1, MediaPlayerFormatPurpose::PURPOSE_ANNOUNCEMENT, 2});
  return traits;
}

void Player::become(MediaPlayerState next) {
  state = next;
  publish_state();
}

void Player::control(const MediaPlayerCall &call) {
  if (call.get_media_url().has_value()) {
    report("play", *call.get_media_url());
    become(MEDIA_PLAYER_STATE_ANNOUNCING);
  } else if (call.get_command() == MEDIA_PLAYER_COMMAND_STOP) {
    report("halt");
    become(MEDIA_PLAYER_STATE_IDLE);
  }
}

}  // namespace esphome::bench
