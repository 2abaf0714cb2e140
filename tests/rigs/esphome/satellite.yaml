esphome:
  name: bench
  friendly_name: Bench
  on_boot:
    priority: -100
    then:
      - lambda: bench::report("booted");
  on_loop:
    - lambda: bench::obey(id(ears), id(mouth));

host:
mdns:
  disabled: true
api:
  reboot_timeout: 0s
external_components:
  - source: components

microphone:
  - platform: bench
    id: ears
media_player:
  - platform: bench
    id: mouth
    name: Player

voice_assistant:
  id: assistant
  microphone: ears
  media_player: mouth
  # As a BOX-3 does when its wake word engine is not on the device.
  on_client_connected:
    - lambda: |-
        bench::report("subscriber", "came");
        if (getenv("BENCH_STREAMS")) {
          id(assistant).set_use_wake_word(true);
          id(assistant).request_start(true, true);
        }
  on_client_disconnected:
    - voice_assistant.stop:
    - lambda: bench::report("subscriber", "left");
  on_listening:
    - lambda: bench::report("shows", "listening");
  on_stt_vad_end:
    - lambda: bench::report("shows", "thinking");
  on_stt_end:
    - lambda: bench::report("request", x);
  on_tts_start:
    - lambda: bench::report("reply", x);
  on_end:
    - lambda: bench::report("shows", "nothing");
  on_error:
    - lambda: bench::report("error", code);
  on_timer_started:
    - lambda: bench::report("timer", "started " + timer.name + " " + std::to_string(timer.seconds_left));
  on_timer_updated:
    - lambda: |-
        bench::report("timer", (timer.is_active ? "running " : "paused ") + timer.name);
  on_timer_cancelled:
    - lambda: if (!timer.name.empty()) bench::report("timer", "cancelled " + timer.name);
  on_timer_finished:
    - lambda: bench::report("timer", "rings " + timer.name);
