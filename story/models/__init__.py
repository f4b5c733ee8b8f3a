from story.models.dossier import Dossier, Picture
from story.models.notebook import Notebook
from story.models.pin import Pin
from story.models.scene import Clock, Scene
from story.models.showing import Showing, Whisper

__all__ = ["Clock", "Dossier", "Notebook", "Picture", "Pin", "Scene", "Showing", "Whisper"]
