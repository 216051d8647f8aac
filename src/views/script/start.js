"use strict";
// Reads the page's set-up and names the page after its tool.
const setup = JSON.parse(document.getElementById("setup")?.textContent ?? "{}");
document.documentElement.lang = setup.language;
