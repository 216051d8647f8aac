// Makes elements. Text only ever enters the page through `textContent`, so no name can become markup.

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Content} content
 * @returns {Parent}
 */
function fill(parent, content) {
  if (Array.isArray(content)) {
    for (const part of content) fill(parent, part);
  } else if (content instanceof Node) {
    parent.appendChild(content);
  } else if (content) {
    parent.appendChild(new Text()).textContent = content;
  }
  return parent;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Content[]} content
 */
function element(tag, classes, ...content) {
  const made = document.createElement(tag);
  if (classes.trim()) made.className = classes.trim();
  return fill(made, content);
}

/**
 * @template {Element} Target
 * @param {Target} target
 * @param {Record<string, string>} attributes
 */
function withAttributes(target, attributes) {
  for (const [key, value] of Object.entries(attributes)) target.setAttribute(key, value);
  return target;
}

/**
 * @param {string} classes
 * @param {Content} label
 * @param {() => unknown} action
 */
function button(classes, label, action) {
  const made = withAttributes(element("button", classes, label), { type: "button" });
  made.addEventListener("click", action);
  return made;
}

/**
 * Puts a dot between those parts that are there.
 * @param {Content[]} parts
 * @returns {Content}
 */
function dotted(...parts) {
  const present = parts.filter(Boolean);
  return present.length > 0 && present.map((part, index) => [index > 0 && " · ", part]);
}
