from core import quoting


def test_words_are_cut_whole_and_french_signs_stay_with_them():
    assert quoting.shortened("Il dit : « plus grand », puis éclate", 30) == "Il dit\xa0: «\xa0plus grand\xa0», puis…"
    assert quoting.shortened("W" * 50, 5) == "WWWW…"


def test_a_quotation_starts_with_its_sentence_or_just_before_its_word():
    assert quoting.around("Night falls. An ogre snores.", 16) == "An ogre snores."
    far = "and " * 100 + "Ogre"
    assert quoting.around(far, 400) == "… " + "and " * 12 + "Ogre"
