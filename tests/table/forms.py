"""Reading a page's forms, and sending one as a browser would."""

from html.parser import HTMLParser


class Form:
    def __init__(self, attributes):
        self.action, self.question = attributes["action"], attributes.get("hx-confirm")
        # What it sends if nothing is touched, and what each of its buttons adds.
        self.fields, self.buttons = {}, []

    def values_of(self, name):
        return [button[name] for button in self.buttons if name in button]

    def send(self, client, **changes):
        response = client.post(self.action, self.fields | changes)
        assert response.status_code == 303, response.text


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.form, self.select = [], None, None

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        name, value = attributes.get("name"), attributes.get("value", "on" if "checked" in attributes else "")
        if tag == "form" and "action" in attributes:
            self.form = Form(attributes)
            self.forms.append(self.form)
        elif self.form is None:
            return
        elif tag == "button":
            self.form.buttons.append({name: value} if name else {})
        elif tag == "select":
            self.select = name
        elif tag == "option" and "selected" in attributes:
            self.form.fields[self.select] = [value]
        elif tag == "input" and (attributes.get("type") not in ("checkbox", "radio") or "checked" in attributes):
            self.form.fields.setdefault(name, []).append(value)

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None


def forms(response, move):
    reader = _Reader()
    reader.feed(response.text)
    return [form for form in reader.forms if form.action.endswith(f"/moves/{move}/")]


def table(gm, game, query=""):
    return gm.get(game.url("play:table") + query)


def phone(client, game):
    return client.get(game.url("play:phone"))
