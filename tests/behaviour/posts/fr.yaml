# French. The format is that of en.yaml. Every post is model-written and model-labelled, and none is trained on.

all:
  floor: 0.87

plain report:
  floor: 0.94
  posts:
    phm:
      alert: |
        Je suis rentré de Nantes avec la grippe et je n'ai pas quitté le canapé
        Camille a la varicelle, donc l'anniversaire est reporté
        Mon oncle a fait un AVC dimanche pendant qu'il taillait sa haie
        Mon ami Karim a attrapé le paludisme à Abidjan
        On m'a annoncé ce matin que je suis diabétique et je ne réalise pas encore
    symptoms:
      alert: |
        Je me réveille à Lyon avec de la fièvre et la réunion commence dans une heure
        Camille vomit depuis le petit déjeuner
        J'ai tellement mal à la gorge que même la tisane ne passe pas
        Notre bébé a des démangeaisons et des plaques sur tout le ventre
    adr:
      alert: |
        La sertraline me donne des tremblements tous les matins cette semaine
        Karim s'est couvert de plaques rouges à cause de l'amoxicilline
        Mon père a les chevilles énormes à cause de l'amlodipine
    crisis:
      alert: |
        Quatorze personnes ont été tuées par le séisme qui a frappé Agadir ce matin
        Les inondations font neuf morts et des dizaines de disparus à Kinshasa
        Mon voisin Karim a été blessé dans l'explosion de l'usine
        Les pompiers ont sorti deux enfants vivants des décombres après le séisme
    intake:
      alert: |
        J'ai pris deux ibuprofènes avant le train pour Nantes
        Camille m'a tendu un Doliprane et je l'ai avalé avec mon café
        J'ai fait mon injection d'insuline, on peut passer à table

advice and adverts:
  floor: 0.87
  posts:
    phm:
      quiet: |
        Vaccination gratuite contre la grippe samedi à la médiathèque de Nantes
        Camille prépare une thèse sur l'histoire du paludisme
    symptoms:
      quiet: |
        Nos pastilles au miel apaisent la toux, à moitié prix dans notre boutique de Lyon
        Les parents sont priés de garder à la maison tout enfant ayant de la fièvre
    adr:
      quiet: |
        Demandez conseil à votre pharmacien avant d'associer la warfarine à un complément
        Atorvastatine générique livrée à domicile partout dans Abidjan
    crisis:
      quiet: |
        Chaque foyer à Agadir devrait préparer un sac en cas de séisme
    intake:
      quiet: |
        Karim fait un exposé sur la découverte de l'aspirine

negation:
  floor: 0.81
  posts:
    phm:
      quiet: |
        Quoi qu'on raconte au bureau, je n'ai pas le covid
        Quarante ans et je n'ai encore jamais eu la varicelle
      alert: |
        Pas moyen de me débarrasser de cette bronchite
    symptoms:
      quiet: |
        Ni fièvre ni toux, je peux retourner à la chorale
      alert: |
        La fièvre de mon fils ne baisse pas, même après un bain tiède
    adr:
      quiet: |
        Six mois de metformine et pas le moindre désagrément
      alert: |
        Personne ne m'avait prévenu que le Roaccutane me fendrait les lèvres à ce point
    crisis:
      quiet: |
        Le séisme ressenti hier soir sur le port n'a fait ni mort ni blessé
      alert: |
        Les quatre pêcheurs emportés par la crue n'ont toujours pas été retrouvés
    intake:
      quiet: |
        On m'a proposé du tramadol et j'ai dit non merci
      alert: |
        L'ibuprofène que j'ai pris à midi ne m'a rien fait du tout

tense:
  floor: 0.87
  posts:
    phm:
      alert: |
        J'ai eu une méningite en première année de fac
      quiet: |
        Si un jour j'ai Alzheimer, passez-moi mes vieux disques
    symptoms:
      alert: |
        Hier tout allait bien, aujourd'hui j'ai la diarrhée
      quiet: |
        J'avais de la fièvre le jour de mon mariage, il y a onze ans déjà
    adr:
      quiet: |
        Je commence l'escitalopram lundi, pourvu qu'il ne me donne pas de nausées
      alert: |
        Il y a des années, la codéine m'a donné des démangeaisons à m'arracher la peau
    crisis:
      quiet: |
        Un fort séisme pourrait un jour faire des milliers de morts, préviennent les ingénieurs
      alert: |
        Les secours cherchent en ce moment six personnes ensevelies par le glissement de terrain

whose illness:
  floor: 0.62
  posts:
    phm:
      self: |
        Ma mère m'apporte de la soupe parce que j'ai une pneumonie
      other: |
        J'apporte de la soupe à ma mère parce qu'elle a une pneumonie
      quiet: |
        Notre teckel a du diabète et il est très sage chez le véto
    symptoms:
      self: |
        Encore une nuit où j'empêche ma femme de dormir avec ma toux
      other: |
        Je file à la crèche, la petite a de la fièvre
      quiet: |
        Le chiot est encore en train de vomir sur le beau tapis
    adr:
      other: |
        Moi le Prozac me réussit, mais il donne des nausées à ma sœur
    intake:
      quiet: |
        J'ai trouvé un Advil pour mon frère et il l'a pris tout de suite

how serious:
  floor: 0.87
  posts:
    phm:
      serious: |
        Mon frère est intubé en réanimation à cause du covid
        On a enterré mamie vendredi, le cancer l'a emportée en deux mois
      mild: |
        J'ai un rhume de rien du tout, un grog et ce sera réglé
    symptoms:
      mild: |
        Ma fille a une toute petite toux mais elle saute sur le trampoline
      serious: |
        Papa a une douleur thoracique atroce et le SAMU l'emmène à l'hôpital
    adr:
      serious: |
        La pénicilline m'a fermé la gorge et j'ai passé deux nuits en soins intensifs
      mild: |
        La loratadine m'assèche un tout petit peu la bouche, rien de méchant
    crisis:
      serious: |
        Trente et un habitants ont perdu la vie au passage du cyclone

figure of speech:
  floor: 0.57
  posts:
    phm:
      quiet: |
        Cette séance de tirs au but a failli me donner une crise cardiaque
        Mon chef m'a pris en grippe depuis la réunion de rentrée
    symptoms:
      quiet: |
        Tout le quartier a la fièvre de la Coupe du monde
        Le budget du futur stade a de quoi donner le vertige aux contribuables
    crisis:
      quiet: |
        La démission du ministre provoque un séisme dans la majorité
    intake:
      quiet: |
        La baignade en mer, c'est mon Prozac à moi
    adr:
      quiet: |
        Cette conférence, c'était du Valium en barre, quel ennui

news:
  floor: 0.83
  posts:
    phm:
      quiet: |
        Une étude sur la souris relie le manque de sommeil à Alzheimer
      alert: |
        La maire Hélène Roussel révèle qu'elle est atteinte d'un cancer du sein
    symptoms:
      quiet: |
        Des chercheurs cartographient le circuit cérébral de la nausée
    adr:
      quiet: |
        Le fabricant de l'Ozempic recule en Bourse après ses résultats trimestriels
    crisis:
      alert: |
        URGENT : douze morts dans l'effondrement d'un pont, selon la préfecture
      quiet: |
        Les députés votent une rallonge pour la prévention des inondations

quotation:
  floor: 0.4
  posts:
    phm:
      other: |
        Texto de ma sœur à l'instant : « j'ai le covid, ne passe surtout pas »
      self: |
        « Vous avez une pneumonie », m'a dit la docteure avant de m'envoyer au lit
      quiet: |
        Ma seule réplique dans la pièce du lycée, c'est « Hélas, j'ai le choléra ! »
    symptoms:
      quiet: |
        Quelqu'un sait comment on dit « j'ai de la fièvre » en japonais ?
    adr:
      other: |
        Ma mère au téléphone : « ce tramadol me donne des vertiges pas possibles »

test results:
  floor: 0.6
  posts:
    phm:
      alert: |
        Deux barres sur mon autotest covid, adieu le week-end au ski
        La biopsie a confirmé que mon grain de beauté est un mélanome
      quiet: |
        Mon mari a été testé négatif à la grippe au labo du coin
        J'ai fait mon dépistage VIH annuel et tout est nickel
    symptoms:
      alert: |
        Le test est négatif mais j'ai toujours de la fièvre et des frissons

two mentions:
  floor: 0.8
  posts:
    phm:
      names flu: |
        D'après le labo, ce que j'ai c'est la grippe et pas le covid
      names covid: |
        D'après le labo, ce que j'ai c'est le covid et pas la grippe
    symptoms:
      names cough: |
        Aujourd'hui je n'ai pas de fièvre, seulement de la toux
    adr:
      names naproxen: |
        Le naproxène me brûle l'estomac, alors que le paracétamol me va très bien
    intake:
      names ibuprofen: |
        Il n'y avait plus d'aspirine, alors j'ai pris un ibuprofène

long post:
  floor: 0.6
  paragraphs:
    - >-
      Désolée pour ce long silence. Le potager nous prend tout notre temps depuis qu'on nous a attribué la
      parcelle le long de la voie ferrée, où il y a plus de briques que de terre. On a déjà déterré une
      baignoire et un demi-vélo, mais les haricots sont semés quand même.
    - >-
      La cuisine est enfin presque finie. Les placards sont arrivés dans le mauvais vert, sont repartis, puis
      sont revenus dans le même vert, et nous avons donc décidé de l'aimer. Il manque encore les poignées, si
      bien qu'on ouvre les tiroirs avec une ficelle.
    - >-
      Plusieurs d'entre vous m'ont demandé des nouvelles du boulot. Le bureau est au-dessus d'une boulangerie et
      je n'ai plus qu'un bus au lieu de trois. Je passe mes journées sur un logiciel plus vieux que le
      stagiaire, avec un carnet des boutons à ne jamais toucher.
    - >-
      Au club de lecture, nous avons abandonné le pavé de neuf cents pages sur le phare pour un petit polar. La
      moitié du groupe a deviné la fin dès le deuxième chapitre et l'autre vient pour le fromage. Vos idées pour
      le printemps sont les bienvenues.
  posts:
    phm:
      alert: |
        Bref, si j'écris, c'est surtout qu'on m'a diagnostiqué un lupus jeudi.
      quiet: |
        Enfin, la tombola de l'association contre le diabète sera tirée samedi.
    symptoms:
      alert: |
        Je m'arrête là, car j'ai de la fièvre et l'écran tangue.
    adr:
      alert: |
        Seule ombre au tableau, le méthotrexate me fait perdre mes cheveux.
    crisis:
      alert: |
        J'ai gardé le pire pour la fin. Trois de nos voisins sont morts dans l'inondation de mardi.

dropped subject:
  floor: 0.6
  posts:
    phm:
      self: |
        Toujours au fond du lit avec une angine, ne m'attendez pas au padel
        Chopé le covid au pot de départ, super
    symptoms:
      self: |
        Réveillée avec des nausées, incapable de me lever
    adr:
      self: |
        Complètement dans les vapes à cause de la prégabaline, vais me recoucher
    intake:
      self: |
        Viens de prendre ma mélatonine, on croise les doigts

slang:
  floor: 0.5
  posts:
    phm:
      alert: |
        jme suis tapé une gastro de ouf jsuis au bout de ma vie
        ma daronne a pécho le covid wesh la poisse
    symptoms:
      alert: |
        g la chiasse depuis ce matin frr jpp
    adr:
      alert: |
        le tercian me shoote tellement jsuis un légume tte la journée
    intake:
      alert: |
        jviens de gober un xanax allez dodo les gens
    crisis:
      alert: |
        ptn ya eu 5 morts dans l'incendie en bas de chez oim c chaud

false friend:
  floor: 0.5
  # Each holds a word that is a keyword in another language.
  posts:
    phm:
      quiet: |
        Mon père a eu un gout bizarre dans son café ce matin
    symptoms:
      quiet: |
        J'ai encore du pain dans le sac depuis ce matin
        Ma fille a un rash guard tout neuf pour ses cours de surf
    crisis:
      quiet: |
        Mes deux cousins ont emporté un tote bag chacun en quittant le salon

another name:
  floor: 0.66
  change: swap
  count: 6
  words: [Camille, Karim, Aïssatou, Gaël, Thi Lan, Mamadou, Océane, Réjean]

another place:
  floor: 0.83
  change: swap
  count: 6
  words: [Nantes, Lyon, Abidjan, Agadir, Kinshasa, Québec, Oslo, Nairobi]

typo:
  floor: 0.87
  change: misspell
  count: 8
  words: [avant, avec, cause, dans, depuis, dimanche, matin, pendant, personnes, semaine, contre]

letter case:
  floor: 0.62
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
