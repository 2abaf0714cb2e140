// Signs the assistant's browser in to Google, for meetings that refuse guests.

import { api, button, confirm, toast } from "/console/kit.js";

const ADVICE =
  "A browser window will open on the machine that Roomtone runs on. Sign in there, and then " +
  "close it. Give it an account of its own: with yours, it joins calls under your name.";

export function signInButton() {
  async function signIn() {
    if (!(await confirm("Sign its browser in?", ADVICE, "Open the browser"))) return;
    await api.post("meet/login");
    toast("Its browser has closed. If you signed in, it will use that account.");
  }
  return button("Sign in to Google", signIn, { icon: "lock" });
}
