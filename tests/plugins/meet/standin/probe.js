// Records what a page receives over its peer connections: the sound, and the size of the mouth.

window.probe = { sound: [], rate: 48000, loudAt: 0, mouths: [], players: [] };

function record(track) {
  const write = (frame) => {
    const samples = new Float32Array(frame.numberOfFrames);
    frame.copyTo(samples, { planeIndex: 0, format: "f32-planar" });
    probe.rate = frame.sampleRate;
    frame.close();
    probe.sound.push(Int16Array.from(samples, (x) => x * 32000));
    if (samples.some((x) => Math.abs(x) > 0.02)) probe.loudAt = Date.now();
  };
  const frames = new MediaStreamTrackProcessor({ track, maxBufferSize: 1000 });
  frames.readable.pipeTo(new WritableStream({ write }));
}

/** How much of the lower face is not the colour of skin, from 0 to 1. */
function watch(video) {
  const pen = new OffscreenCanvas(24, 24).getContext("2d", { willReadFrequently: true });
  setInterval(() => {
    const { videoWidth: width, videoHeight: height } = video;
    if (!width) return;
    pen.drawImage(video, 0.44 * width, 0.6 * height, 0.12 * width, 0.24 * height, 0, 0, 24, 24);
    const greens = pen.getImageData(0, 0, 24, 24).data.filter((_, index) => index % 4 === 1);
    probe.mouths.push(greens.filter((green) => green < 200).length / greens.length);
  }, 50);
}

probe.takeSound = () => {
  const blocks = probe.sound.splice(0).map(({ buffer }) => String.fromCharCode(...new Uint8Array(buffer)));
  return btoa(blocks.join(""));
};

window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(...given) {
    super(...given);
    this.addEventListener("track", ({ track }) => {
      const player = Object.assign(document.createElement("video"), { muted: true });
      player.srcObject = new MediaStream([track]);
      player.play();
      probe.players.push(player);
      if (track.kind === "audio") record(track);
      else watch(player);
    });
  }
};
