// Stands in for the microphone, the camera and the speakers. It runs before the page's own scripts,
// and under Trusted Types, so it makes no markup and no code from strings.
(() => {
  if (!navigator.mediaDevices) return;

  const VOICE_RATE = 48000;
  const HEARING_RATE = 16000;
  const LEAD_SECONDS = 0.03; // Lets the audio thread take up a buffer before it is due.
  const HEARD_SECONDS_KEPT = 10;
  const FRAMES_A_SECOND = 30;
  const HANGOVER_MS = 400;
  const QUIET_DB = -50;
  const LOUD_DB = -14;
  const BLINK_EVERY_MS = 4000;
  const BLINK_MS = 130;

  const once = (make) => {
    let made;
    return () => (made ??= make());
  };
  const silentContext = (sampleRate) => new AudioContext({ sampleRate, sinkId: { type: "none" } });
  const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

  class Voice {
    #context = silentContext(VOICE_RATE);
    #meter = new AnalyserNode(this.#context, { fftSize: 2048 });
    #microphone = new MediaStreamAudioDestinationNode(this.#context, { channelCount: 1 });
    #window = new Float32Array(this.#meter.fftSize);
    #sources = new Set();
    #endsAt = 0;
    #loudAt = -Infinity;
    #flushes = 0;

    constructor() {
      this.#meter.connect(this.#microphone);
      // With nothing playing the track would stall, and a stalled microphone looks broken.
      const silence = new ConstantSourceNode(this.#context, { offset: 0 });
      silence.connect(this.#meter);
      silence.start();
    }

    get track() {
      return this.#microphone.stream.getAudioTracks()[0];
    }

    /** Queue 16-bit audio, unless a flush has overtaken it. Returns the seconds now queued. */
    play(pcm, flushes) {
      if (flushes < this.#flushes) return 0;
      const samples = new Int16Array(fromBase64(pcm).buffer);
      const buffer = new AudioBuffer({ length: samples.length, sampleRate: VOICE_RATE });
      buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
      const source = new AudioBufferSourceNode(this.#context, { buffer });
      source.connect(this.#meter);
      source.onended = () => this.#sources.delete(source);
      this.#sources.add(source);
      const start = Math.max(this.#endsAt, this.#context.currentTime + LEAD_SECONDS);
      source.start(start);
      this.#endsAt = start + buffer.duration;
      return this.#endsAt - this.#context.currentTime;
    }

    flush(flushes = this.#flushes) {
      this.#flushes = flushes;
      for (const source of this.#sources) source.stop();
      this.#sources.clear();
      this.#endsAt = 0;
      this.#loudAt = -Infinity;
    }

    /** How far the mouth is open, up to 1. Null once the voice has been quiet for a while. */
    get openness() {
      let level = 0;
      if (this.#sources.size && this.#context.state === "running") {
        this.#meter.getFloatTimeDomainData(this.#window);
        const power = this.#window.reduce((sum, x) => sum + x * x, 0) / this.#window.length;
        level = Math.max((10 * Math.log10(power) - QUIET_DB) / (LOUD_DB - QUIET_DB), 0);
      }
      if (level) this.#loudAt = performance.now();
      return performance.now() - this.#loudAt < HANGOVER_MS ? Math.min(level, 1) : null;
    }
  }

  class Face {
    thinking = false;
    #canvas = document.createElement("canvas");
    #pictures;

    constructor({ width, height, pictures }) {
      Object.assign(this.#canvas, { width, height });
      this.track = this.#canvas.captureStream(FRAMES_A_SECOND).getVideoTracks()[0];
      this.#load(pictures);
    }

    async #load({ resting, blinking, thinking, speaking }) {
      const decode = (png) => createImageBitmap(new Blob([fromBase64(png)]));
      this.#pictures = await Promise.all([resting, blinking, thinking, ...speaking].map(decode));
      // A timer, because animation frames stop in a window that is out of sight.
      setInterval(() => this.#draw(), 1000 / FRAMES_A_SECOND);
    }

    #draw() {
      const [resting, blinking, thinking, ...speaking] = this.#pictures;
      const { openness } = voice();
      let picture = performance.now() % BLINK_EVERY_MS < BLINK_MS ? blinking : resting;
      if (openness !== null) picture = speaking[Math.round(openness * (speaking.length - 1))];
      else if (this.thinking) picture = thinking;
      const { width, height } = this.#canvas;
      this.#canvas.getContext("2d", { alpha: false }).drawImage(picture, 0, 0, width, height);
    }
  }

  class Ears {
    #context = silentContext(HEARING_RATE);
    #mix = new MediaStreamAudioDestinationNode(this.#context, { channelCount: 1 });
    #tracks = new Map();
    #heard = [];
    #samples = 0;

    constructor() {
      const [track] = this.#mix.stream.getAudioTracks();
      const frames = new MediaStreamTrackProcessor({ track, maxBufferSize: 200 });
      frames.readable.pipeTo(new WritableStream({ write: (frame) => this.#keep(frame) }));
    }

    add(track) {
      if (this.#tracks.has(track)) return;
      const mediaStream = new MediaStream([track]);
      // Chromium decodes a remote track only while an element is playing it.
      const player = Object.assign(new Audio(), { muted: true, srcObject: mediaStream });
      player.play().catch(() => {}); // Refused only if the track has ended meanwhile.
      const source = new MediaStreamAudioSourceNode(this.#context, { mediaStream });
      source.connect(this.#mix);
      this.#tracks.set(track, { player, source });
      track.addEventListener("ended", () => {
        source.disconnect();
        player.srcObject = null;
        this.#tracks.delete(track);
      });
    }

    /** All that the others have said since the last time, as 16-bit audio. */
    take() {
      this.#samples = 0;
      const blocks = this.#heard.splice(0).map(({ buffer }) => new Uint8Array(buffer));
      return btoa(blocks.map((bytes) => String.fromCharCode(...bytes)).join(""));
    }

    #keep(frame) {
      const samples = new Float32Array(frame.numberOfFrames);
      frame.copyTo(samples, { planeIndex: 0, format: "f32-planar" });
      frame.close();
      this.#heard.push(Int16Array.from(samples, (x) => Math.max(-1, Math.min(x, 1)) * 32767));
      this.#samples += samples.length;
      while (this.#samples > HEARD_SECONDS_KEPT * HEARING_RATE) {
        this.#samples -= this.#heard.shift().length;
      }
    }
  }

  const roomtone = window[Symbol.for("roomtone")];
  const voice = once(() => new Voice());
  const face = once(() => new Face(roomtone.face));
  const ears = once(() => new Ears());

  // Clones, because the page stops a track when it has done with it.
  MediaDevices.prototype.getUserMedia = async ({ audio, video } = {}) => {
    const sources = [audio && voice(), video && face()].filter(Boolean);
    if (!sources.length) throw new TypeError("Ask for audio, video or both.");
    return new MediaStream(sources.map(({ track }) => track.clone()));
  };
  MediaDevices.prototype.getDisplayMedia = async () => {
    throw new DOMException("The assistant has no screen to share.", "NotAllowedError");
  };

  const connected = new Set();
  window.RTCPeerConnection = window.webkitRTCPeerConnection = new Proxy(RTCPeerConnection, {
    construct(...call) {
      const connection = Reflect.construct(...call);
      connection.addEventListener("track", ({ track }) => {
        if (track.kind === "audio") ears().add(track);
      });
      connection.addEventListener("connectionstatechange", () => {
        if (connection.connectionState === "connected") connected.add(connection);
      });
      return connection;
    },
  });
  // Polled, because closing a connection fires no event.
  setInterval(() => {
    for (const connection of connected) {
      if (!["closed", "failed"].includes(connection.connectionState)) continue;
      connected.delete(connection);
      if (!connected.size) voice().flush();
    }
  }, 100);

  Object.assign(roomtone, {
    play: (pcm, flushes) => voice().play(pcm, flushes),
    flush: (flushes) => voice().flush(flushes),
    hear: () => ears().take(),
    think: (thinking) => void (face().thinking = thinking),
  });
})();
