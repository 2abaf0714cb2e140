// Run in a bridged page. Calls itself, and gives the size of its own mouth and a way to hang up.
async () => {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true, video: true });
  const [near, far] = [new RTCPeerConnection(), new RTCPeerConnection()];
  near.addTrack(stream.getAudioTracks()[0]);
  await far.setRemoteDescription(await described(near));
  await near.setRemoteDescription(await described(far));
  await new Promise((resolve) => {
    near.onconnectionstatechange = () => near.connectionState === "connected" && resolve();
  });
  const preview = Object.assign(document.createElement("video"), { muted: true, srcObject: stream });
  await preview.play();
  watch(preview);
  window.hangUp = () => {
    for (const connection of [near, far]) connection.close();
  };
};
