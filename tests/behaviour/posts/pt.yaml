# Portuguese. The format is that of en.yaml. Every post is model-written and model-labelled, and none is trained on.

all:
  floor: 0.88

plain report:
  floor: 0.89
  posts:
    phm:
      alert: |
        Eu voltei de Curitiba com uma gripe daquelas e não saí mais do sofá
        Beatriz está com catapora, então a festinha foi adiada
        O meu tio teve um AVC no domingo enquanto regava a horta
        Meu amigo Thiago pegou dengue assim que chegou em Manaus
        Hoje de manhã descobri que sou diabético e a ficha ainda não caiu
    symptoms:
      alert: |
        Eu aqui em Recife com febre e a reunião começa daqui a meia hora
        Beatriz está vomitando desde o café da manhã
        Estou com tanta dor de garganta que nem o chá desce
        Nosso bebê está com coceira e manchas vermelhas na barriga toda
    adr:
      alert: |
        A sertralina está me dando tremedeira todas as manhãs
        Thiago ficou todo empolado por causa da amoxicilina
        O meu pai tem os tornozelos inchados por causa da amlodipina
    crisis:
      alert: |
        Catorze pessoas morreram no terremoto que atingiu Arequipa nesta manhã
        Enchentes deixam nove mortos e dezenas de desaparecidos em Blumenau
        Meu vizinho Thiago ficou ferido na explosão da fábrica
        Bombeiros tiraram duas crianças com vida dos escombros após o terremoto
    intake:
      alert: |
        Eu tomei dois ibuprofenos antes de apanhar o comboio para Coimbra
        Beatriz me deu uma dipirona e eu engoli junto com o café
        Já apliquei a minha insulina, podemos jantar

advice and adverts:
  floor: 0.87
  posts:
    phm:
      quiet: |
        Vacinação gratuita contra a gripe neste sábado na biblioteca de Coimbra
        Beatriz está escrevendo uma tese sobre a história da malária
    symptoms:
      quiet: |
        Nossas pastilhas de mel aliviam a tosse, agora pela metade do preço em Recife
        Os pais não devem mandar para a escola nenhuma criança com febre
    adr:
      quiet: |
        Consulte o farmacêutico antes de combinar varfarina com suplementos
        Atorvastatina genérica com entrega em domicílio em toda Manaus
    crisis:
      quiet: |
        Toda família de Blumenau deveria ter uma mochila pronta para enchentes
    intake:
      quiet: |
        Thiago está fazendo um cartaz sobre a descoberta da aspirina

negation:
  floor: 0.81
  posts:
    phm:
      quiet: |
        Podem falar o que quiserem no escritório, eu não estou com covid
        Quarenta anos nas costas e eu nunca tive catapora
      alert: |
        Não há maneira de me livrar desta bronquite
    symptoms:
      quiet: |
        Nem febre nem tosse, já posso voltar para o coral
      alert: |
        A febre do meu filho não baixa nem com banho morno
    adr:
      quiet: |
        Seis meses de metformina e nenhum incômodo até hoje
      alert: |
        Ninguém me avisou que o Roacutan ia rachar a minha boca desse jeito
    crisis:
      quiet: |
        O sismo de ontem à noite na zona do porto não causou mortos nem feridos
      alert: |
        Os quatro pescadores levados pela enxurrada ainda não foram encontrados
    intake:
      quiet: |
        Me ofereceram tramadol e eu disse não, obrigada
      alert: |
        O ibuprofeno que tomei ao meio-dia não fez nem cócegas

tense:
  floor: 0.75
  posts:
    phm:
      alert: |
        No primeiro ano da faculdade eu tive meningite e perdi o semestre
      quiet: |
        Se um dia eu tiver Alzheimer, toquem os meus discos antigos
    symptoms:
      alert: |
        Ontem eu estava ótima e hoje estou com diarreia
      quiet: |
        Tive febre no dia do meu casamento, já lá vão onze anos
    adr:
      quiet: |
        Segunda eu começo o escitalopram, tomara que não me dê enjoo
      alert: |
        Anos atrás a codeína me deu tanta coceira que fiquei com as pernas em carne viva
    crisis:
      quiet: |
        Um grande terremoto poderá deixar milhares de mortos um dia, alertam engenheiros
      alert: |
        Equipes procuram neste momento seis pessoas soterradas pelo deslizamento

whose illness:
  floor: 0.75
  posts:
    phm:
      self: |
        Minha mãe vem me trazer uma canja porque estou com pneumonia
      other: |
        Vou levar uma canja para a minha mãe porque ela está com pneumonia
      quiet: |
        Nosso cachorro salsicha tem diabetes e se comporta muito bem no veterinário
    symptoms:
      self: |
        Mais uma noite em que não deixo a minha mulher dormir com a minha tosse
      other: |
        Vou correndo para a creche, a pequena está com febre
      quiet: |
        O cachorrinho está vomitando de novo no tapete bom
    adr:
      other: |
        Eu me dou muito bem com a fluoxetina, mas na minha irmã ela dá um enjoo horrível
    intake:
      quiet: |
        Achei um ibuprofeno para o meu irmão e ele tomou na hora

how serious:
  floor: 0.87
  posts:
    phm:
      serious: |
        Meu irmão está entubado na UTI por causa da covid
        Enterramos a vovó na sexta, o câncer a levou em dois meses
      mild: |
        Estou com um resfriado bobo, nada que um chazinho não resolva
    symptoms:
      mild: |
        Minha filha está com um pouquinho de tosse, mas continua pulando na cama elástica
      serious: |
        Meu pai está com uma dor no peito fortíssima e o SAMU está levando ele para o hospital
    adr:
      serious: |
        A penicilina fechou-me a garganta e passei duas noites nos cuidados intensivos
      mild: |
        A loratadina deixa a minha boca um tiquinho seca, nada de mais
    crisis:
      serious: |
        Trinta e um moradores perderam a vida na passagem do ciclone

figure of speech:
  floor: 0.57
  posts:
    phm:
      quiet: |
        Quase tive um infarto com essa disputa de pênaltis
        Eu sou de câncer e meu namorado é de leão, será que dá certo?
    symptoms:
      quiet: |
        O álbum da Copa virou febre na rua inteira
        Renovar o passaporte está sendo uma bela dor de cabeça
    crisis:
      quiet: |
        A demissão do ministro provoca um terremoto no governo
    intake:
      quiet: |
        Banho de mar é o meu Rivotril
    adr:
      quiet: |
        Essa palestra foi Rivotril puro, que homem chato

news:
  floor: 0.83
  posts:
    phm:
      quiet: |
        Estudo com camundongos associa dormir pouco ao Alzheimer
      alert: |
        Prefeita Helena Rocha revela que está com câncer de mama
    symptoms:
      quiet: |
        Cientistas mapeiam o circuito cerebral da náusea
    adr:
      quiet: |
        Ações da fabricante do Ozempic caem após balanço trimestral
    crisis:
      alert: |
        URGENTE: desabamento de ponte deixa doze mortos, segundo a polícia
      quiet: |
        Câmara aprova mais verba para a prevenção de enchentes

quotation:
  floor: 0.6
  posts:
    phm:
      other: |
        Minha irmã acabou de mandar: "estou com covid, nem pense em vir aqui"
      self: |
        "A senhora está com pneumonia", disse a médica, e me mandou para a cama
      quiet: |
        Minha única fala na peça da escola é "Ai de mim, tenho tuberculose!"
    symptoms:
      quiet: |
        Alguém sabe como se diz "estou com febre" em japonês?
    adr:
      other: |
        Minha mãe no telefone: "esse tramadol está me deixando tonta demais"

test results:
  floor: 0.8
  posts:
    phm:
      alert: |
        Dois risquinhos no meu teste de covid, adeus feriadão
        A biópsia confirmou que a minha pinta é um melanoma
      quiet: |
        Meu marido testou negativo para dengue no postinho
        Fiz o meu exame anual de HIV e deu tudo certo
    symptoms:
      alert: |
        O teste deu negativo, mas continuo com febre e calafrios

two mentions:
  floor: 0.6
  posts:
    phm:
      names flu: |
        No posto disseram que o que eu tenho é gripe e não covid
      names covid: |
        No posto disseram que o que eu tenho é covid e não gripe
    symptoms:
      names cough: |
        Hoje febre eu não tenho, só tosse
    adr:
      names naproxen: |
        O naproxeno acaba com o meu estômago, já o paracetamol me cai bem
    intake:
      names ibuprofen: |
        Não tinha mais aspirina, então tomei um ibuprofeno

long post:
  floor: 0.8
  paragraphs:
    - >-
      Desculpem o sumiço por aqui. A horta tem tomado todo o nosso tempo desde que nos mudaram para o canteiro
      ao lado da linha do trem, onde tem mais tijolo do que terra. Já desenterramos uma banheira e meia
      bicicleta, e mesmo assim o feijão vai ser plantado.
    - >-
      A cozinha finalmente está quase pronta. Os armários vieram no verde errado, foram devolvidos e voltaram no
      mesmo verde, e aí resolvemos gostar dele. Ainda faltam os puxadores, de modo que abrimos as gavetas com um
      barbante.
    - >-
      Vários de vocês perguntaram do emprego novo. O escritório fica em cima de uma padaria e eu pego um ônibus
      só, em vez de três. Passo o dia num sistema de reservas mais velho que o estagiário e já tenho um
      caderninho com os botões que não se pode apertar.
    - >-
      No clube do livro desistimos do calhamaço de novecentas páginas sobre o farol e escolhemos um policial
      curtinho. Metade do grupo adivinhou o final no segundo capítulo e a outra metade vai pelo pão de queijo.
      Aceitamos sugestões para a primavera.
  posts:
    phm:
      alert: |
        Enfim, na verdade estou escrevendo porque na quinta fui diagnosticada com lúpus.
      quiet: |
        Por último, a rifa da associação de combate ao diabetes corre no sábado.
    symptoms:
      alert: |
        Vou parar por aqui, porque estou com febre e as letras estão dançando.
    adr:
      alert: |
        A única notícia ruim é que o metotrexato está fazendo o meu cabelo cair.
    crisis:
      alert: |
        Deixei o pior para o fim. Três vizinhos nossos morreram na enchente de terça.

dropped subject:
  floor: 0.8
  posts:
    phm:
      self: |
        Continuo de cama com amigdalite, não contem comigo para o futevôlei
        Apanhei covid no jantar da empresa
    symptoms:
      self: |
        Acordei com enjoo e ainda não consegui levantar
    adr:
      self: |
        Ando tontíssima por culpa da pregabalina
    intake:
      self: |
        Acabei de tomar a melatonina, vamos ver se hoje vai

slang:
  floor: 0.66
  posts:
    phm:
      alert: |
        mano to gripadasso, nem rola o rolê hj
        minha véia pegou dengue mds q fase
    symptoms:
      alert: |
        to com uma caganeira braba slk n saio do banheiro
    adr:
      alert: |
        a quetiapina me deixa mt grogue pqp fico q nem zumbi o dia td
    intake:
      alert: |
        mandei um rivotril pra dentro e bora mimir flw
    crisis:
      alert: |
        mds morreram 5 mano no incêndio aqui da quebrada q bagulho triste

false friend:
  floor: 0.5
  # Each holds a word that is a keyword in another language.
  posts:
    phm:
      quiet: |
        Meu pai está com o Flu desde criancinha e não perde um jogo no Maracanã
    symptoms:
      quiet: |
        Minha filha está com uma rash guard nova para as aulas de surfe
        Já estou com os ingressos, comprei ontem à noite na Fever
    crisis:
      quiet: |
        Meus dois primos se perderam no Free Fire e foram eliminados logo

another name:
  floor: 0.83
  change: swap
  count: 6
  words: [Beatriz, Thiago, Iracema, Wellington, Yumi, Nuno, Conceição, Kauã]

another place:
  floor: 0.83
  change: swap
  count: 6
  words: [Curitiba, Manaus, Recife, Arequipa, Blumenau, Coimbra, Luanda, Oslo]

typo:
  floor: 0.75
  change: misspell
  count: 8
  words: [antes, causa, desde, domingo, enquanto, está, ficou, pessoas, sobre, todas, para]

letter case:
  floor: 0.87
  change: case
  count: 8

emoji:
  floor: 0.75
  change: append
  count: 8
  words: ["👀", "🙏", "‼️", "💬", "👇👇", "🫠"]

styled letters:
  floor: 0.75
  change: style
  count: 8

missing accents:
  floor: 0.87
  change: unaccent
  count: 8
