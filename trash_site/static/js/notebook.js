// A notebook opens where it was left off, unless the link leads to somebody else's.
const field = document.getElementById("notebook-text");
field.selectionStart = field.selectionEnd = field.value.length;
field.scrollTop = field.scrollHeight;
if (!location.hash) field.focus({ preventScroll: true });
