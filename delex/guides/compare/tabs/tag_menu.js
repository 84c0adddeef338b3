// The menu that a tag opens on Compare. It sends the correction that was chosen, in the fields of a link.
// A visitor's words enter the page only as text nodes.

const TAG = "[data-mention]"

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties)
  made.append(...children)
  return made
}

const shortened = (words) => ([...words].length > 40 ? [...words].slice(0, 39).join("") + "…" : words)
const quoted = (mention) => element("bdi", {}, `“${shortened(mention.words)}”`)

// The scopes that reach different mentions, each with its label, and the one that reaches the whole entity.
function scopesOf(mention, mentions) {
  const spelt = mentions.filter((each) => each.words === mention.words)
  const linked = mention.type ? mentions.filter((each) => each.entity === mention.entity) : spelt
  const isSpelling = linked.length === spelt.length && linked.every((each) => spelt.includes(each))
  const scopes = spelt.length > 1 ? [["mention", "This mention alone"]] : []
  scopes.push(["spelling", spelt.length > 1 ? `All ${spelt.length} spelt like this` : "This mention alone"])
  if (!isSpelling && linked.length > 1) scopes.push(["entity", `All ${linked.length} with this tag`])
  return [scopes, isSpelling ? "spelling" : linked.length > 1 ? "entity" : "mention"]
}

// How the training pairs that hold this name were labelled, beside all pairs.
function labelShares(pairs, { title, labels }) {
  const total = pairs.reduce((sum, count) => sum + count, 0)
  if (!total) return element("p", {}, `No pair of ${title} has it.`)
  const percent = (share) => `${Math.round(100 * share)}%`
  const row = (kind, ...cells) => element("tr", {}, ...cells.map((cell) => element(kind, {}, ...[cell].flat())))
  const rows = labels.map(([label, colour, usual], place) => {
    const bar = element("i", { style: `width: ${(3 * pairs[place]) / total}rem; background: ${colour}` })
    return row("td", label, [bar, percent(pairs[place] / total)], percent(usual))
  })
  const head = row("th", title, `its ${total.toLocaleString("en")} ${total === 1 ? "pair" : "pairs"}`, "all")
  return element("table", {}, head, ...rows)
}

function fill(menu, mention, { mentions, types, training }, send) {
  const [scopes, whole] = scopesOf(mention, mentions)
  const choices = scopes.map(([value, label]) =>
    element("label", {}, element("input", { type: "radio", name: "scope", value, checked: value === whole }), label),
  )
  const linked = mentions.filter((each) => each.entity === mention.entity)
  // An entity cannot leave itself, so this spelling of it leaves, or this mention if there is no other spelling.
  const part = linked.some((each) => each.words !== mention.words) ? "spelling" : "mention"
  const scope = (kind) => {
    const chosen = menu.querySelector("input:checked")?.value ?? whole
    return kind === "unlink" && chosen !== "mention" ? part : chosen
  }
  const action = (label, kind, target = "", targetPlace = null) =>
    element("button", { onclick: () => send([kind, mention.words, target, scope(kind), mention.place, targetPlace]) }, ...label)
  const list = (label, actions) =>
    element("details", { name: "list" }, element("summary", {}, label), element("div", {}, ...actions))

  const parts = [element("header", {}, quoted(mention))]
  if (mention.pairs) parts.push(labelShares(mention.pairs, training))
  if (scopes.length > 1) parts.push(element("fieldset", {}, element("legend", {}, "Apply to"), ...choices))
  const show = action(["Show its words to the model"], "show")
  const otherTypes = types.filter((type) => type !== mention.type).map((type) => action([type], "type", type))
  parts.push(show, list(mention.type ? "Change its type" : "Make it an entity", otherTypes))

  if (mention.type) {
    const others = new Map()
    for (const each of mentions)
      if (each.type && each.entity !== mention.entity && !others.has(each.entity)) others.set(each.entity, each)
    const links = [...others.values()].map((to) => action([quoted(to), ` ${to.tag}`], "link", to.words, to.place))
    if (links.length) parts.push(list("Link it to another entity", links))
    if (linked.length > 1) parts.push(action(["Unlink it: give it a tag of its own"], "unlink"))
    parts.push(action(["Drop it: it is no entity"], "drop"))
  }
  menu.replaceChildren(...parts)
  return show
}

// Under the tag where there is room, and otherwise above it, always inside the window.
function place(menu, tag) {
  const box = tag.getBoundingClientRect()
  const { offsetWidth: width, offsetHeight: height } = menu
  const top = box.bottom + height + 12 <= innerHeight ? box.bottom + 6 : box.top - height - 6
  menu.style.left = `${Math.max(6, Math.min(box.left, innerWidth - width - 6))}px`
  menu.style.top = `${Math.max(6, Math.min(top, innerHeight - height - 6))}px`
}

function moveFocus(menu, event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step || event.target.type === "radio") return
  const stops = [...menu.querySelectorAll(":scope > button:enabled, summary, details[open] button")]
  stops.at((stops.indexOf(event.target) + step) % stops.length).focus()
  event.preventDefault()
}

// The page is drawn again after a correction. Keep the keyboard's place, and the column's verdict in view.
function follow(tag, column) {
  const watch = new MutationObserver(() => {
    if (document.activeElement === document.body) {
      const same = column.querySelector(`[data-mention="${tag.dataset.mention}"]`)
      ;(same ?? column.querySelector(TAG))?.focus({ preventScroll: true })
    }
    column.querySelector(".dx-verdict")?.scrollIntoView({ block: "nearest" })
  })
  watch.observe(column, { childList: true, subtree: true })
  for (const type of ["pointerdown", "keydown", "wheel"])
    addEventListener(type, () => watch.disconnect(), { once: true, capture: true })
}

export default function ({ data, parentElement, setTriggerValue }) {
  const menu = parentElement.querySelector("[popover]")
  if (menu.dataset.pair !== data.pair) menu.hidePopover()
  menu.dataset.pair = data.pair

  function open(event) {
    const tag = event.target.closest?.(TAG)
    if (!tag || (event.type === "keydown" && !["Enter", " "].includes(event.key))) return
    const [side, start] = tag.dataset.mention.split(":").map(Number)
    const mention = data.mentions.find((m) => m.place[0] === side && m.place[1] <= start && start < m.end)
    if (!mention) return
    event.preventDefault()
    const column = tag.closest(".stColumn")
    const close = () => (menu.hidePopover(), tag.focus())
    menu.onkeydown = (key) => (key.key === "Escape" ? (key.stopPropagation(), close()) : moveFocus(menu, key))
    const first = fill(menu, mention, data, (fields) => {
      close()
      follow(tag, column)
      setTriggerValue("chosen", fields)
    })
    menu.showPopover()
    place(menu, tag)
    for (const list of menu.querySelectorAll("details")) list.ontoggle = () => place(menu, tag)
    first.focus()
  }

  menu.listening?.abort()
  const { signal } = (menu.listening = new AbortController())
  for (const type of ["click", "keydown"]) document.addEventListener(type, open, { signal })
  document.addEventListener("focusin", (e) => e.composedPath().includes(menu) || menu.hidePopover(), { signal })
  return () => menu.listening.abort()
}
