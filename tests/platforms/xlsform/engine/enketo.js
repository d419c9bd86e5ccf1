// Opens a form in Enketo, with its CSV attachments as Enketo's server passes them. The tests bundle this file.
import { Form } from "enketo-core";
import { transform } from "enketo-transformer/web";

function asInstance(rows) {
  const xml = document.implementation.createDocument(null, "root");
  for (const row of rows) {
    const item = xml.documentElement.appendChild(xml.createElement("item"));
    for (const [name, text] of Object.entries(row)) item.appendChild(xml.createElement(name)).textContent = text;
  }
  return xml;
}

window.openForm = async (xform, attachments, saved) => {
  const { form: html, model } = await transform({ xform, theme: "" });
  document.body.innerHTML = html;
  const external = Object.entries(attachments).map(([id, rows]) => ({ id, xml: asInstance(rows) }));
  const element = document.querySelector("form");
  element.classList.remove("pages");
  const form = new Form(element, { modelStr: model, instanceStr: saved, external });
  const errors = form.init();
  if (errors.length) throw new Error(errors.join(" "));
  window.engine = {
    set(name, value) {
      const inputs = [...element.querySelectorAll(`[name$="/${name}"]:is(input, textarea)`)];
      if (inputs[0].closest(".or-branch.disabled, .or-branch.pre-init")) throw new Error(`${name} is not asked`);
      const input = inputs.find((each) => each.type === "radio" && each.value === value) || inputs[0];
      if (input.type === "radio") input.checked = true;
      else input.value = value;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    },
    isValid: () => form.validate(),
    xml: () => form.getDataStr({ irrelevant: false }),
    reopen: () => window.openForm(xform, attachments, form.getDataStr()),
  };
};
