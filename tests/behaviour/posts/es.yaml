# Spanish. The format is that of en.yaml. Every post is model-written and model-labelled, and none is trained on.

all:
  floor: 0.90

plain report:
  floor: 0.94
  posts:
    phm:
      alert: |
        Volví de Sevilla con una gripe tremenda y no me he movido del sofá
        Lucía tiene varicela, así que aplazamos el cumpleaños
        A mi tío le dio un infarto el domingo mientras regaba el huerto
        Mi amigo Mateo está con dengue desde que llegó a Rosario
        Esta mañana me han dicho que soy diabético y todavía no me lo creo
    symptoms:
      alert: |
        Yo aquí en Bogotá con fiebre y la reunión empieza en media hora
        Lucía lleva vomitando desde el desayuno
        Me duele la garganta hasta para tragar la manzanilla
        Nuestro bebé tiene un sarpullido por toda la barriga
    adr:
      alert: |
        La sertralina me está dando temblores todas las mañanas
        A Mateo le salieron ronchas por la amoxicilina
        A mi padre se le hincharon los tobillos por culpa del amlodipino
    crisis:
      alert: |
        Catorce personas murieron por el terremoto que sacudió Arequipa esta mañana
        Las inundaciones dejan nueve muertos y decenas de desaparecidos en Veracruz
        Mi vecino Mateo resultó herido en la explosión de la fábrica
        Los bomberos sacaron con vida a dos niños de los escombros tras el sismo
    intake:
      alert: |
        Me tomé dos ibuprofenos antes de subir al tren a Sevilla
        Lucía me pasó un paracetamol y me lo tragué con el café
        Ya me puse la insulina, podemos sentarnos a cenar

advice and adverts:
  floor: 0.87
  posts:
    phm:
      quiet: |
        Vacunación gratuita contra la gripe este sábado en la biblioteca de Rosario
        Lucía prepara una tesis sobre la historia de la malaria
    symptoms:
      quiet: |
        Nuestros caramelos de miel calman la tos, ahora a mitad de precio en Sevilla
        Las familias no deben traer al colegio a ningún niño con fiebre
    adr:
      quiet: |
        Consulte a su farmacéutico antes de combinar warfarina con suplementos
        Atorvastatina genérica con envío a domicilio en toda Bogotá
    crisis:
      quiet: |
        Todo hogar de Arequipa debería tener lista una mochila para terremotos
    intake:
      quiet: |
        Mateo está haciendo un mural sobre el descubrimiento de la aspirina

negation:
  floor: 0.72
  posts:
    phm:
      quiet: |
        Digan lo que digan en la oficina, yo no tengo covid
        Cuarenta años cumplidos y jamás he pasado la varicela
      alert: |
        No hay manera de quitarme esta bronquitis de encima
    symptoms:
      quiet: |
        Ni fiebre ni tos, ya puedo volver al coro
      alert: |
        A mi hijo no le baja la fiebre ni con el baño tibio
    adr:
      quiet: |
        Medio año con metformina y ni una sola molestia
      alert: |
        Nadie me avisó de que la isotretinoína me iba a rajar los labios así
    crisis:
      quiet: |
        El sismo de anoche en el puerto no dejó heridos ni fallecidos
      alert: |
        Siguen sin aparecer los cuatro pescadores arrastrados por la riada
    intake:
      quiet: |
        Me ofrecieron tramadol y dije que no, gracias
      alert: |
        El ibuprofeno que me tomé a mediodía no me ha hecho nada

tense:
  floor: 0.87
  posts:
    phm:
      alert: |
        En primero de carrera tuve meningitis y perdí el semestre
      quiet: |
        Si algún día tengo alzhéimer, ponedme mis boleros
    symptoms:
      alert: |
        Ayer estaba perfecta y hoy tengo diarrea
      quiet: |
        El día de mi boda tuve fiebre, de eso hace ya once años
    adr:
      quiet: |
        El lunes empiezo con el escitalopram, ojalá no me dé náuseas
      alert: |
        Hace años la codeína me dio tal picor que me dejé las piernas en carne viva
    crisis:
      quiet: |
        Un gran terremoto podría causar miles de muertos algún día, advierten los ingenieros
      alert: |
        Los rescatistas buscan ahora mismo a seis personas atrapadas por el deslave

whose illness:
  floor: 0.87
  posts:
    phm:
      self: |
        Mi madre viene a traerme caldo porque tengo neumonía
      other: |
        Voy a llevarle caldo a mi madre porque tiene neumonía
      quiet: |
        Nuestro perro salchicha tiene diabetes y se porta de maravilla en el veterinario
    symptoms:
      self: |
        Otra noche que no dejo dormir a mi mujer con mi tos
      other: |
        Salgo corriendo a la guardería, la niña tiene fiebre
      quiet: |
        El cachorro está vomitando otra vez en la alfombra buena
    adr:
      other: |
        A mí la fluoxetina me va genial, pero a mi hermana le provoca náuseas
    intake:
      quiet: |
        Le busqué un ibuprofeno a mi hermano y se lo tomó enseguida

how serious:
  floor: 0.87
  posts:
    phm:
      serious: |
        Mi hermano está intubado en la UCI por covid
        El viernes enterramos a la abuela, el cáncer se la llevó en dos meses
      mild: |
        Tengo un resfriado de nada, con una infusión se arregla
    symptoms:
      mild: |
        La peque tiene un poquito de tos pero sigue saltando en la cama elástica
      serious: |
        Mi padre tiene un dolor en el pecho fortísimo y se lo lleva la ambulancia al hospital
    adr:
      serious: |
        La penicilina me cerró la garganta y pasé dos noches en terapia intensiva
      mild: |
        La loratadina me seca un pelín la boca, nada del otro mundo
    crisis:
      serious: |
        Treinta y un vecinos perdieron la vida al tocar tierra el huracán

figure of speech:
  floor: 0.71
  posts:
    phm:
      quiet: |
        Casi me da un infarto con esa tanda de penales
        El amiguismo es el cáncer de este ayuntamiento
    symptoms:
      quiet: |
        Todo el barrio anda con la fiebre del Mundial
        Renovar el pasaporte está siendo un auténtico dolor de cabeza
    crisis:
      quiet: |
        El fichaje del portugués desata un terremoto en el vestuario
    intake:
      quiet: |
        Nadar en el mar es mi Prozac
    adr:
      quiet: |
        Esa conferencia fue puro Valium, qué hombre más aburrido

news:
  floor: 0.83
  posts:
    phm:
      quiet: |
        Un estudio en ratones vincula dormir poco con el alzhéimer
      alert: |
        La alcaldesa Elena Robles anuncia que padece cáncer de mama
    symptoms:
      quiet: |
        Científicos identifican el circuito cerebral de las náuseas
    adr:
      quiet: |
        Las acciones del fabricante de Ozempic caen tras sus resultados trimestrales
    crisis:
      alert: |
        ÚLTIMA HORA: doce fallecidos por el derrumbe de un puente, según la policía
      quiet: |
        El Congreso aprueba más fondos para prevenir inundaciones

quotation:
  floor: 0.4
  posts:
    phm:
      other: |
        Me acaba de escribir mi hermana: «tengo covid, ni se te ocurra venir»
      self: |
        «Usted tiene neumonía», me dijo la doctora, y me mandó a la cama
      quiet: |
        Mi única frase en la obra del colegio es «¡Ay de mí, tengo la peste y el cólera!»
    symptoms:
      quiet: |
        ¿Alguien sabe cómo se dice «tengo fiebre» en japonés?
    adr:
      other: |
        Mi madre al teléfono: «este tramadol me tiene mareada perdida»

test results:
  floor: 0.4
  posts:
    phm:
      alert: |
        Dos rayitas en el test de covid, adiós al puente
        La biopsia confirmó que mi lunar es un melanoma
      quiet: |
        Mi marido dio negativo en gripe en el centro de salud
        Me hice la prueba del VIH de todos los años y salió todo limpio
    symptoms:
      alert: |
        El test da negativo pero yo sigo con fiebre y escalofríos

two mentions:
  floor: 0.8
  posts:
    phm:
      names flu: |
        En el ambulatorio dicen que lo mío es gripe y no covid
      names covid: |
        En el ambulatorio dicen que lo mío es covid y no gripe
    symptoms:
      names cough: |
        Hoy fiebre no tengo, solamente tos
    adr:
      names naproxen: |
        El naproxeno me destroza el estómago, en cambio el paracetamol me sienta bien
    intake:
      names ibuprofen: |
        No quedaba aspirina, así que me tomé un ibuprofeno

long post:
  floor: 0.8
  paragraphs:
    - >-
      Perdonad que haya estado tan callada por aquí. El huerto nos tiene ocupados desde que nos cambiaron a la
      parcela de al lado de las vías, donde hay más ladrillo que tierra. Ya hemos desenterrado una bañera y
      media bicicleta, y aun así las habas van para adelante.
    - >-
      La cocina por fin está casi terminada. Los muebles llegaron de un verde que no era, los devolvimos y
      volvieron del mismo verde, con lo cual hemos decidido que nos gusta. Faltan los tiradores, de modo que
      abrimos los cajones con un cordel.
    - >-
      Varios me preguntasteis por el trabajo nuevo. La oficina queda encima de una churrería y llego con un
      solo autobús en vez de tres. Me paso el día con un programa de reservas más viejo que el becario y ya
      llevo una libreta con los botones que no hay que tocar.
    - >-
      En el club de lectura abandonamos la novela de novecientas páginas sobre el faro y elegimos una policiaca
      cortita. La mitad adivinó el final en el segundo capítulo y la otra mitad viene por la empanada. Se
      aceptan propuestas para la primavera.
  posts:
    phm:
      alert: |
        En fin, en realidad escribo porque el jueves me diagnosticaron lupus.
      quiet: |
        Por último, la rifa de la asociación contra la diabetes se sortea el sábado.
    symptoms:
      alert: |
        Lo dejo aquí, que tengo fiebre y me bailan las letras.
    adr:
      alert: |
        Lo único malo es que el metotrexato me está haciendo perder el pelo.
    crisis:
      alert: |
        Dejo lo peor para el final. Tres vecinos nuestros murieron en la inundación del martes.

dropped subject:
  floor: 0.6
  posts:
    phm:
      self: |
        Sigo con anginas, no contéis conmigo para el pádel
        Pillé el covid en la cena de empresa
    symptoms:
      self: |
        Amanecí con náuseas y todavía no logro levantarme
    adr:
      self: |
        Ando mareadísima por culpa de la pregabalina
    intake:
      self: |
        Acabo de tomar la melatonina, a ver si hay suerte

slang:
  floor: 0.66
  posts:
    phm:
      alert: |
        wey me pegó una gripa bien gacha, no voy a la peda
        che boludo mi vieja se agarró dengue, un bajón mal
    symptoms:
      alert: |
        tengo una cagalera q flipas tio, no salgo del baño
    adr:
      alert: |
        la quetiapina me deja re zombi todo el dia, no doy mas
    intake:
      alert: |
        me clavé un rivotril y a mimir, chau gente
    crisis:
      alert: |
        no manches se murieron 5 vatos en el incendio de aca a la vuelta

false friend:
  floor: 0.75
  # Each holds a word that is a keyword in another language.
  posts:
    phm:
      quiet: |
        Mi hermano tiene un stroke precioso jugando al golf
    symptoms:
      quiet: |
        Mi hija tiene un rash guard nuevo para las clases de surf
        Ya tengo las entradas, las compré anoche en Fever
    crisis:
      quiet: |
        Mis dos primos se perdieron en el Free Fire y los mataron enseguida

another name:
  floor: 0.83
  change: swap
  count: 6
  words: [Lucía, Mateo, Ximena, Iker, Nayeli, Mohamed, Brayan, Montserrat]

another place:
  floor: 0.83
  change: swap
  count: 6
  words: [Sevilla, Rosario, Bogotá, Arequipa, Veracruz, Malabo, Oslo, Nairobi]

typo:
  floor: 0.75
  change: misspell
  count: 8
  words: [antes, desde, está, lleva, mañana, mientras, personas, sobre, tiene, todas, para]

letter case:
  floor: 0.75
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
