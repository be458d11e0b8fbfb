# German. The format is that of en.yaml. Every post is model-written and model-labelled, and none is trained on.

all:
  floor: 0.90

plain report:
  floor: 0.94
  posts:
    phm:
      alert: |
        Ich bin mit einer Grippe aus Leipzig zurück und komme nicht vom Sofa hoch
        Lena hat Windpocken, deshalb verschieben wir die Geburtstagsfeier
        Mein Onkel hatte am Sonntag beim Rasenmähen einen Schlaganfall
        Mein Freund Emre liegt in Graz mit einer Lungenentzündung flach
        Ich habe heute die Diagnose Diabetes bekommen und kann es noch nicht fassen
    symptoms:
      alert: |
        Ich sitze mit Fieber in Bremen und in einer Stunde fängt die Besprechung an
        Lena übergibt sich seit dem Frühstück und hat Durchfall
        Ich habe solche Halsschmerzen, dass selbst Tee eine Qual ist
        Unser Baby hat am ganzen Bauch Ausschlag
    adr:
      alert: |
        Vom Sertralin zittern mir diese Woche jeden Morgen die Hände
        Emre hat vom Amoxicillin am ganzen Körper Quaddeln bekommen
        Mein Vater hat wegen Amlodipin ganz dicke Knöchel
    crisis:
      alert: |
        Bei dem Erdbeben in Izmir sind heute früh vierzehn Menschen ums Leben gekommen
        Hochwasser in Passau: neun Tote und Dutzende Vermisste
        Mein Nachbar Emre wurde bei der Explosion in der Fabrik verletzt
        Retter haben nach dem Erdbeben zwei Kinder lebend aus den Trümmern gezogen
    intake:
      alert: |
        Ich habe vor der Zugfahrt nach Leipzig zwei Ibuprofen genommen
        Lena hat mir eine Paracetamol gegeben und ich habe sie gleich geschluckt
        Ich habe mein Insulin gespritzt, wir können essen

advice and adverts:
  floor: 0.87
  posts:
    phm:
      quiet: |
        Kostenlose Impfung gegen Grippe am Samstag in der Stadtbücherei Bremen
        Lena schreibt ihre Doktorarbeit über die Geschichte der Malaria
    symptoms:
      quiet: |
        Unsere Honigbonbons lindern Husten, jetzt zum halben Preis in Graz
        Eltern werden gebeten, Kinder mit Fieber zu Hause zu lassen
    adr:
      quiet: |
        Fragen Sie in der Apotheke nach, bevor Sie Marcumar mit Vitaminen kombinieren
        Atorvastatin als Generikum, versandkostenfrei in ganz Bremen
    crisis:
      quiet: |
        Jeder Haushalt in Passau sollte für Hochwasser eine Notfalltasche packen
    intake:
      quiet: |
        Emre hält ein Referat über die Entdeckung von Aspirin

negation:
  floor: 0.81
  posts:
    phm:
      quiet: |
        Egal was im Büro erzählt wird, ich habe kein Corona
        Vierzig Jahre alt und ich hatte noch nie Windpocken
      alert: |
        Ich werde diese Bronchitis einfach nicht los, egal was ich versuche
    symptoms:
      quiet: |
        Weder Fieber noch Husten, ich darf wieder zur Chorprobe
      alert: |
        Das Fieber meines Sohnes geht nicht runter, nicht mal mit Wadenwickeln
    adr:
      quiet: |
        Ein halbes Jahr Metformin und nicht die kleinste Nebenwirkung
      alert: |
        Niemand hat mir gesagt, dass mir von Isotretinoin die Lippen so aufplatzen
    crisis:
      quiet: |
        Bei dem Erdbeben im Hafenviertel gab es weder Tote noch Verletzte
      alert: |
        Die vier von der Flut mitgerissenen Angler sind noch immer nicht gefunden
    intake:
      quiet: |
        Man hat mir Tramadol angeboten und ich habe dankend abgelehnt
      alert: |
        Die Ibuprofen, die ich mittags genommen habe, hat überhaupt nichts gebracht

tense:
  floor: 0.75
  posts:
    phm:
      alert: |
        Im ersten Semester hatte ich eine Hirnhautentzündung
      quiet: |
        Falls ich mal Demenz bekomme, spielt mir meine alten Platten vor
    symptoms:
      alert: |
        Gestern ging es mir noch prima, heute habe ich Ohrenschmerzen
      quiet: |
        An meinem Hochzeitstag hatte ich Fieber, das ist jetzt elf Jahre her
    adr:
      quiet: |
        Montag fange ich mit Escitalopram an, hoffentlich wird mir davon nicht übel
      alert: |
        Vor Jahren hatte ich von Codein solchen Juckreiz, dass ich mir die Beine blutig gekratzt habe
    crisis:
      quiet: |
        Ein starkes Erdbeben könnte hier eines Tages Tausende Tote fordern, warnen Ingenieure
      alert: |
        Helfer graben zur Stunde nach sechs Menschen, die der Erdrutsch verschüttet hat

whose illness:
  floor: 0.5
  posts:
    phm:
      self: |
        Meine Mutter bringt Suppe vorbei, weil ich Gürtelrose habe
      other: |
        Ich bringe Suppe vorbei, weil meine Mutter Gürtelrose hat
      quiet: |
        Unser Dackel hat Diabetes und ist beim Tierarzt sehr tapfer
    symptoms:
      self: |
        Ich halte meine Frau schon wieder mit meinem Husten wach
      other: |
        Ich muss schnell zur Kita, die Kleine hat Fieber
      quiet: |
        Der Welpe hat schon wieder Durchfall, natürlich auf dem guten Teppich
    adr:
      other: |
        Ich vertrage Fluoxetin bestens, aber meiner Schwester wird davon furchtbar übel
    intake:
      quiet: |
        Ich habe meinem Bruder eine Ibuprofen gesucht und er hat sie sofort genommen

how serious:
  floor: 0.87
  posts:
    phm:
      serious: |
        Mein Bruder wird wegen Corona auf der Intensivstation beatmet
        Am Freitag haben wir Oma beerdigt, der Krebs hat sie in acht Wochen geholt
      mild: |
        Ich habe bloß eine harmlose Erkältung, eine Kanne Tee und gut ist
    symptoms:
      mild: |
        Meine Tochter hat ein bisschen Husten, hüpft aber munter auf dem Trampolin
      serious: |
        Papa hat heftige Brustschmerzen und der Notarzt bringt ihn gerade in die Klinik
    adr:
      serious: |
        Vom Penicillin ist mir der Hals zugeschwollen, ich lag zwei Nächte auf der Intensivstation
      mild: |
        Von Loratadin kriege ich einen etwas trockenen Mund, halb so wild
    crisis:
      serious: |
        Einunddreißig Bewohner starben, als der Taifun auf die Küste traf

figure of speech:
  floor: 0.71
  posts:
    phm:
      quiet: |
        Bei diesem Elfmeterschießen hätte ich fast einen Herzinfarkt gekriegt
        Ich bin Krebs und mein Freund ist Löwe, kann das gut gehen?
    symptoms:
      quiet: |
        Unsere ganze Straße ist im WM-Fieber
        Der Zeitplan der Koalition bereitet den Kommunen Bauchschmerzen
    crisis:
      quiet: |
        Der Rücktritt des Ministers löst ein politisches Erdbeben aus
    intake:
      quiet: |
        Ihre Stimme ist wie Valium für die Seele
    adr:
      quiet: |
        Der Vortrag war das reinste Valium, was für ein Langweiler

news:
  floor: 0.83
  posts:
    phm:
      quiet: |
        Studie an Mäusen bringt Schlafmangel mit Alzheimer in Verbindung
      alert: |
        Bürgermeisterin Helga Reuter macht öffentlich, dass sie an Brustkrebs erkrankt ist
    symptoms:
      quiet: |
        Rückenschmerzen kosten die Wirtschaft laut Bericht jedes Jahr Milliarden
    adr:
      quiet: |
        Aktie des Herstellers von Ozempic gibt nach Quartalszahlen nach
    crisis:
      alert: |
        EIL: Zwölf Tote bei Einsturz einer Brücke, teilt die Polizei mit
      quiet: |
        Landtag bewilligt mehr Geld für den Schutz vor Hochwasser

quotation:
  floor: 0.4
  posts:
    phm:
      other: |
        Gerade schreibt meine Schwester: „Ich hab Corona, komm bloß nicht vorbei“
      self: |
        „Sie haben eine Lungenentzündung“, sagte die Ärztin und schickte mich ins Bett
      quiet: |
        Mein einziger Satz im Schultheater lautet „Weh mir, ich habe die Cholera!“
    symptoms:
      quiet: |
        Weiß jemand, was „ich habe Kopfschmerzen“ auf Japanisch heißt?
    adr:
      other: |
        Mama am Telefon: „Von diesem Tramadol ist mir so schwindelig“

test results:
  floor: 0.8
  posts:
    phm:
      alert: |
        Zwei fette Striche auf meinem Corona-Test, das war's mit dem Skiurlaub
        Die Biopsie hat bestätigt, dass mein Muttermal ein Melanom ist
      quiet: |
        Mein Mann wurde in der Praxis negativ auf Influenza getestet
        Ich war beim jährlichen HIV-Test und alles ist in Ordnung
    symptoms:
      alert: |
        Der Test ist negativ, aber ich habe weiter Fieber und Schüttelfrost

two mentions:
  floor: 0.6
  posts:
    phm:
      names flu: |
        Laut Praxis habe ich Grippe und nicht Covid
      names covid: |
        Laut Praxis habe ich Covid und nicht Grippe
    symptoms:
      names cough: |
        Fieber habe ich heute keins, nur Husten
    adr:
      names naproxen: |
        Von Naproxen brennt mir der Magen, Paracetamol vertrage ich dagegen gut
    intake:
      names ibuprofen: |
        Aspirin war alle, also habe ich Ibuprofen genommen

long post:
  floor: 0.8
  paragraphs:
    - >-
      Entschuldigt, dass ich hier so lange still war. Der Schrebergarten frisst jede freie Stunde, seit uns der
      Vorstand die Parzelle am Bahndamm gegeben hat, wo mehr Ziegel als Erde liegen. Eine Badewanne und ein
      halbes Fahrrad haben wir schon ausgegraben, die Bohnen kommen trotzdem rein.
    - >-
      Die Küche ist endlich fast fertig. Die Schränke kamen im falschen Grün, gingen zurück und kamen im selben
      Grün wieder, woraufhin wir beschlossen haben, es schön zu finden. Die Griffe fehlen noch, also ziehen wir
      die Schubladen an einer Schnur auf.
    - >-
      Einige haben nach der neuen Stelle gefragt. Das Büro liegt über einer Bäckerei, und ich brauche nur noch
      einen Bus statt drei. Den Tag verbringe ich mit einem Buchungsprogramm, das älter ist als der Azubi, und
      führe ein Heft über die Knöpfe, die man nie drücken darf.
    - >-
      Im Lesekreis haben wir den Wälzer über den Leuchtturm aufgegeben und einen kurzen Krimi gewählt. Die eine
      Hälfte kannte das Ende nach dem zweiten Kapitel, die andere kommt wegen der Käseplatte. Vorschläge fürs
      Frühjahr sind willkommen.
  posts:
    phm:
      alert: |
        Eigentlich schreibe ich aber, weil bei mir am Donnerstag Morbus Crohn festgestellt wurde.
      quiet: |
        Und zuletzt: Die Tombola zugunsten der Forschung zu Diabetes wird am Samstag ausgelost.
    symptoms:
      alert: |
        Ich höre hier auf, denn ich habe Fieber und der Bildschirm verschwimmt.
    adr:
      alert: |
        Einziger Wermutstropfen ist, dass mir vom Methotrexat die Haare ausfallen.
    crisis:
      alert: |
        Das Schlimmste zum Schluss. Drei unserer Nachbarn sind am Dienstag im Hochwasser ertrunken.

dropped subject:
  floor: 0.6
  posts:
    phm:
      self: |
        Liege immer noch mit Mandelentzündung im Bett, rechnet beim Kegeln nicht mit mir
        Hab auf der Weihnachtsfeier Corona eingesammelt
    symptoms:
      self: |
        Bin mit Übelkeit aufgewacht und komme nicht aus den Federn
    adr:
      self: |
        Bin vom Pregabalin total benommen, lege mich wieder hin
    intake:
      self: |
        Gerade Melatonin genommen, mal sehen ob es klappt

slang:
  floor: 0.66
  posts:
    phm:
      alert: |
        digga mich hat die rüsselseuche erwischt, übelste erkältung ever
        meine mum hat sich corona eingefangen so ein rotz ey
    symptoms:
      alert: |
        hab seit heut früh dünnpfiff alter ich komm nich vom klo
    adr:
      alert: |
        das quetiapin knallt mich so weg bin den ganzen tag n zombie
    intake:
      alert: |
        grad ne ibu eingeschmissen und ab in die heia
    crisis:
      alert: |
        alter bei dem brand bei uns ums eck sind 5 leute draufgegangen wtf

false friend:
  floor: 0.75
  # Each holds a word that is a keyword in another language.
  posts:
    phm:
      quiet: |
        Mein Bruder hat jetzt einen Flu Game Sneaker von Jordan im Regal
    symptoms:
      quiet: |
        Meine Tochter hat einen neuen Rash Guard für den Surfkurs
        Ich habe die Karten gestern Abend bei Fever gekauft
    crisis:
      quiet: |
        Meine zwei Cousins haben seit gestern einen Fire TV Stick im Keller

another name:
  floor: 0.83
  change: swap
  count: 6
  words: [Lena, Emre, Svetlana, Jürgen, Amira, Kwame, Urs, Annegret]

another place:
  floor: 0.83
  change: swap
  count: 6
  words: [Leipzig, Graz, Bremen, Izmir, Passau, Zürich, Oslo, Nairobi]

typo:
  floor: 0.87
  change: misspell
  count: 8
  words: [einer, einen, habe, heute, Menschen, seit, Sonntag, wegen, werden, Woche, wurde, über]

letter case:
  floor: 0.87
  change: case
  count: 8

emoji:
  floor: 0.87
  change: append
  count: 8
  words: ["👀", "🙏", "‼️", "💬", "👇👇", "🫠"]

styled letters:
  floor: 0.87
  change: style
  count: 8

missing accents:
  floor: 0.87
  change: unaccent
  count: 8
  words: [ä=ae, ö=oe, ü=ue, ß=ss]
