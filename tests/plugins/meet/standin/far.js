// A person at the other end of a real peer connection.

const context = new AudioContext();
const microphone = context.createMediaStreamDestination();
const silence = new ConstantSourceNode(context, { offset: 0 });
silence.connect(microphone);
silence.start();

function speak(samples, sampleRate) {
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.copyToChannel(Float32Array.from(samples), 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(microphone);
  source.start();
}

receive("far", {
  async offer(offer) {
    window.connection = new RTCPeerConnection();
    await connection.setRemoteDescription(offer);
    connection.addTrack(microphone.stream.getAudioTracks()[0], microphone.stream);
    send("meet", ["answer", await described(connection)]);
  },
});
