// The button beside a link or a token: see core/address.html.
const SAID_FOR_MS = 2000;

// Plain HTTP has no clipboard, but the old command works there. If both fail, the text stays selected.
async function copy(address) {
  try {
    await navigator.clipboard.writeText(address.textContent.trim());
    return true;
  } catch {
    const plainly = (event) => {
      event.clipboardData.setData("text/plain", address.textContent.trim());
      event.preventDefault();
    };
    getSelection().selectAllChildren(address);
    document.addEventListener("copy", plainly);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", plainly);
    return isCopied;
  }
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest(".copyable > button");
  if (!button) return;
  const word = button.firstElementChild;
  button.word ??= word.textContent;
  const isCopied = await copy(button.previousElementSibling);
  word.textContent = document.getElementById("announcer").textContent = button.dataset[isCopied ? "copied" : "failed"];
  clearTimeout(button.timer);
  if (isCopied) button.timer = setTimeout(() => (word.textContent = button.word), SAID_FOR_MS);
});
