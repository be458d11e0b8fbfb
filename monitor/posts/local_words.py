"""What spreadsheets, and the people who fill them in, write in Spanish, French, German and Portuguese."""

# By role, without accents. Each is tried after the English names.
COLUMNS = {
    "text": "texto texte mensaje mensagem nachricht beitrag contenido contenu inhalt conteudo "
    "comentario commentaire kommentar",
    "title": "titulo titre titel",
    "date": "fecha fechayhora dateetheure datum zeitstempel dataehora datahora data",
    "time": "hora heure uhrzeit",
    "author": "autor auteur usuario utilisateur benutzer nutzer",
    "lang": "idioma lengua langue sprache lingua",
    "url": "enlace lien",
    "location": "ubicacion localisation standort localizacao",
    "geotag": "ciudad ville stadt cidade",
    "country": "pais pays",
    "label": "etiqueta etiquette rotulo clase classe klasse",
}

LANGUAGES = {
    "en": "inglés anglais englisch inglês",
    "es": "español castellano espagnol spanisch espanhol",
    "fr": "francés français französisch francês",
    "de": "alemán allemand deutsch alemão",
    "pt": "portugués portugais portugiesisch português",
}

# Excel translates TRUE and FALSE when it saves a table as text.
YES = ("verdadero", "vrai", "wahr", "verdadeiro", "sí", "si", "oui", "ja", "sim")
NO = ("falso", "faux", "falsch", "non", "nein", "não", "nao")

_MONTHS = {
    "jan": "enero ene janvier janv januar jänner janeiro",
    "feb": "febrero février fevrier févr fevr fév februar fevereiro fev",
    "mar": "marzo mars märz maerz mär mrz março marco",
    "apr": "abril abr avril avr",
    "may": "mayo mai maio",
    "jun": "junio juin juni junho",
    "jul": "julio juillet juil juli julho",
    "aug": "agosto ago août aout",
    "sep": "septiembre setiembre septembre setembro set",
    "oct": "octubre octobre oktober okt outubro out",
    "nov": "noviembre novembre novembro",
    "dec": "diciembre dic décembre decembre déc dezember dezembro dez",
}
_NEEDLESS = (
    "lunes martes miércoles jueves viernes sábado domingo lundi mardi mercredi jeudi vendredi samedi "
    "dimanche montag dienstag mittwoch donnerstag freitag samstag sonntag segunda-feira terça-feira "
    "quarta-feira quinta-feira sexta-feira de del le er à às um uhr"
)
# The English for each word of a date; none for those that say nothing.
IN_DATES = {word: english for english, words in _MONTHS.items() for word in words.split()}
IN_DATES |= dict.fromkeys((*_NEEDLESS.split(), "a la", "a las"), "")
