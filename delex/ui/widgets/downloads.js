// Holds back a click on a download button until the server has drawn the button again.
// Asking for that also sends any text that was just typed, so the new button's file has it.

const waiting = new Map() // for each button, the request that has no answer yet

export default function ({ data, key, parentElement, setStateValue }) {
  const holder = parentElement.closest("[class*='st-key-download-']")

  holder.listening?.abort()
  const { signal } = (holder.listening = new AbortController())
  let isAnswer = false
  function hold(click) {
    if (isAnswer || !click.target.closest("button")) return
    click.stopPropagation()
    if (document.activeElement.matches("input, textarea")) document.activeElement.blur() // a tap may not
    waiting.set(key, `${Date.now()}`)
    holder.ariaBusy = "true"
    setTimeout(() => setStateValue("asked", waiting.get(key)))
  }
  holder.addEventListener("click", hold, { capture: true, signal })

  if (waiting.has(key) && waiting.get(key) === data.answered) {
    waiting.delete(key)
    holder.ariaBusy = null
    isAnswer = true
    holder.querySelector("button").click()
    isAnswer = false
  }
  return () => holder.listening.abort()
}
