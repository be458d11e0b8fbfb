# The behaviour suite in English. Each language has a file named by its code, in this format.
# Every post is model-written and model-labelled, and none is trained on.
#
# A kind has a `floor`, the share of its posts that must pass, and `posts` by task and answer, one to a line.
# The entry `all` has the floor of the whole file. The answers are:
#   alert, quiet     the post raises an alert, or none
#   self, other      it raises an alert, with this `about`
#   serious, mild    it raises an alert, and `serious` is true, or false
#   names A, B       it raises an alert whose evidence has exactly these terms, given in alphabetical order
#
# Add only posts on which any reader would agree. Mend a failure with differently worded examples.

all:
  floor: 0.95

plain report:
  floor: 0.93
  posts:
    phm:
      alert: |
        Came home from Leeds with the flu and have barely left the sofa
        Priya has chickenpox, so the birthday party is postponed
        The doctor in Denver says I have pneumonia in the left lung
        My uncle had a stroke on Sunday while he was mowing the lawn
        I was diagnosed with diabetes this morning and it hasn't sunk in
        Marcus caught covid at the conference in Lagos
        ugh, shingles. at 31. cancelling my whole weekend
        Our daughter has measles and is staying home from school
        Third day in Manila and I'm stuck in the hotel with dengue
        My friend Chen is being treated for leukemia
        welp. the rona finally got me after all these years
        Had a heart attack in the car park on Tuesday, two stents later I am home
    symptoms:
      alert: |
        Woke up in Leeds with a fever and the meeting starts in an hour
        Priya has been vomiting since breakfast
        My throat hurts so much that even tea is hard work
        I can't stop coughing and the whole bus is staring
        Our toddler has a rash across his belly this morning
        Marcus is lying down with a pounding headache
        stuck at the airport in Denver with diarrhea, pray for me
        I feel dizzy every time I stand up today
        My friend Chen is short of breath just from walking to the kitchen
        Runny nose and chills since lunchtime, heading home from work
        tummy ache so bad rn i wanna cry
    adr:
      alert: |
        Sertraline has given me the shakes every morning this week
        Priya broke out in hives after the first dose of amoxicillin
        The metformin I started in Leeds is wrecking my stomach
        My father's ankles have ballooned because of the amlodipine
        two weeks on topamax and i keep forgetting ordinary words, thanks a lot
        Marcus threw up all night from the tramadol
        Ozempic made me so nauseous that I skipped every dinner in Denver
        I gained twenty pounds from taking seroquel
        My friend Chen got terrible muscle cramps from atorvastatin
        The shingles vaccine left me with a swollen arm and chills
        this vyvanse got my heart pounding outta my chest smh
    crisis:
      alert: |
        Fourteen people were killed when the earthquake struck Manila this morning
        Floods in Lagos have left nine dead and dozens missing
        Six workers were injured in an explosion at a factory outside Leeds
        My neighbour Marcus was killed when the tornado hit our street
        Rescuers pulled two children alive from the rubble in Izmir
        Death toll from the wildfire near Denver climbs to 23
        Our cousin Priya has been missing since the landslide, please share
        ferry capsized off the coast overnight, at least 40 people drowned
        My friend Chen was badly injured when the hurricane tore the roof off
        Three skiers died in an avalanche above the village
    intake:
      alert: |
        Took two ibuprofen before the train to Leeds
        Just swallowed my morning sertraline with cold coffee
        I had a Benadryl at lunch and Priya had to nudge me awake
        popped a xanax before the flight to Denver
        I've taken my metformin, so breakfast can begin
        Marcus handed me a Tylenol and I downed it straight away
        Gave myself this week's Ozempic injection in the hotel in Manila
        I took melatonin an hour ago and am still reading
        just chugged some nyquil, see yall in 12 hrs

advice and adverts:
  floor: 0.94
  posts:
    phm:
      quiet: |
        Free flu jabs at the library in Leeds this weekend
        Priya is writing a thesis about the history of malaria
        Five everyday habits that lower the risk of diabetes
        Tickets for the cancer charity gala in Denver go on sale this morning
        Marcus teaches the course on tuberculosis control
    symptoms:
      quiet: |
        Parents should keep any child with a fever home from school
        Our honey lozenges soothe a sore throat fast, now half price in Leeds
        Chen is giving a lecture on the causes of dizziness
        Please cover your mouth when you cough or sneeze
        Which pillow is best for neck pain? We compared twelve
    adr:
      quiet: |
        Ask a pharmacist before combining warfarin with any supplement
        Generic atorvastatin, delivered anywhere in Lagos within the week
        Priya has to memorise the side effects of lithium for an exam
        The leaflet for doxycycline says to stay out of strong sun
    crisis:
      quiet: |
        Every household in Manila should keep an earthquake kit by the door
        Marcus sells flood insurance and would love to give you a quote
        The school will hold its tornado drill this morning
        Volunteers in Denver are clearing brush before wildfire season
    intake:
      quiet: |
        Ibuprofen is two for one at the chemist in Leeds this week
        Chen is making a poster about the discovery of aspirin
        Always store Tylenol where children cannot reach it
        Does anybody know which company manufactures Adderall?

negation:
  floor: 0.92
  posts:
    phm:
      quiet: |
        Whatever the rumour in the office says, I do not have covid
        Forty years old and I've never once had chickenpox
        Good news from the clinic, Dad doesn't have dementia
        The vicar did not have a stroke, he is just on holiday
        nobody in our house has the flu, come on over
      alert: |
        I can't get rid of this bronchitis no matter what I try
        Not going to lie, having mumps as an adult is miserable
        My sister never expected to get breast cancer at 29, but here we are
        No gym for me, my asthma hasn't let up all week
    symptoms:
      quiet: |
        No fever, no cough, cleared to go back on the ward as a volunteer
        I'm not nauseous at all, pass the dumplings
        The baby doesn't have a rash, it was strawberry jam
        Not a trace of a headache today, what a treat
      alert: |
        Nothing I try will shift this headache
        My son's fever won't come down, not even after a cool bath
        I haven't stopped sneezing since I got on this tram
        Never had a sore throat as bad as the one I have right now
    adr:
      quiet: |
        Six months of sertraline and not one side effect to report
        Metformin has never upset my stomach
        Mum had no reaction whatsoever to the penicillin
        Everyone warned me, but gabapentin doesn't make me drowsy
      alert: |
        I haven't slept a full night since they put me on prednisone, it keeps me wired
        Nobody told me that accutane would make my lips split and bleed like this
        Can't keep my lunch down thanks to the doxycycline
    crisis:
      quiet: |
        Nobody was injured when the quake rattled the harbour district
        Warehouse fire update: 0 dead, 0 injured, 0 missing
        The death toll from the cyclone stands at zero, the governor confirms
        Police say the derailment caused no casualties
        Not a single person was hurt in yesterday's tornado
      alert: |
        No survivors after a plane with 19 aboard crashed into the hillside
        Four fishermen swept away by the flood have still not been found
        No fewer than 60 villagers were killed by the mudslide
    intake:
      quiet: |
        I have never taken Xanax and never intend to
        They offered me oxycodone and I said no thanks
        Got through the whole marathon without any ibuprofen
      alert: |
        The two Advil I took at noon have done nothing
        Couldn't sleep, so I didn't think twice and took an Ambien

tense:
  floor: 0.95
  posts:
    phm:
      alert: |
        I had meningitis during my first year at college
        Grandpa caught polio as a boy and walked with a stick ever after
        Back in 2021 my wife was off work for a month with covid
        Ten years ago today I finished treatment for my lymphoma
        I'm on the fourth day of tonsillitis as I type this
      quiet: |
        If I ever get dementia, play me my old records
        Hope I don't catch norovirus on next month's cruise
        One day one of us might get cancer, so we bought the insurance
    symptoms:
      alert: |
        I'm running a fever as we speak
        The cough I picked up last week is still going strong tonight
        My husband is throwing up in the bathroom right this minute
        Yesterday I was fine, today I have an earache
        She has had diarrhea since Monday and it's no better
      quiet: |
        I had a fever on my wedding day, eleven years ago now
        As a child I used to get a nosebleed every summer
        Last winter my son had a cough that lasted six weeks
        Remember when I threw up on the school trip in 2009?
        If I get a headache tomorrow I'll skip the concert
        My rash cleared up months ago and never came back
    adr:
      alert: |
        Years ago codeine made me so itchy that I scratched my legs raw
        When I was on Paxil in my twenties it gave me awful night sweats
      quiet: |
        Starting Lexapro next Monday and hoping it won't make me queasy
        If the lisinopril ever gives me a cough, the doctor will switch it
    crisis:
      alert: |
        Eleven people died in last night's flash flood
        Crews are digging right now for six people trapped by the landslide
      quiet: |
        A major quake here could kill thousands one day, engineers warn
        People will be injured if they ignore tomorrow's hurricane warning
    intake:
      alert: |
        Last night I took a naproxen and went straight to bed

whose illness:
  floor: 0.89
  posts:
    phm:
      self: |
        My mother is bringing soup round because I have the flu
        Caught strep throat from my nephew's drinking bottle, lucky me
        Told my boss about my epilepsy today and she was lovely
        laid up with bronchitis, send podcasts
      other: |
        I'm bringing soup round because my mother has the flu
        I drove my neighbour to his appointment, he has Parkinson's
        My boss told me about her epilepsy today and I thanked her
        I am so worried about Amara and her pneumonia
      quiet: |
        Our beagle has diabetes and is very brave at the vet
        My cat was diagnosed with kidney disease this week
        The old mare has arthritis, so she stays in the paddock now
    symptoms:
      self: |
        My kids are making their own dinner because I have a splitting headache
        Keeping my wife awake with my cough again tonight
        so feverish right now that the duvet feels like ice
      other: |
        I'm making the dinner because my wife has a splitting headache
        My roommate's cough is keeping me awake again tonight
        I have to fetch my son from nursery, he has a fever
      quiet: |
        The puppy is vomiting on the good rug again
        My rabbit keeps sneezing in her hutch
        Poor Biscuit, our kitten, has diarrhea and is off to the vet
    adr:
      self: |
        My sister swears by Zoloft but it gives me dreadful nausea
        The Lipitor that my doctor chose makes my legs ache
      other: |
        I swear by Zoloft but it gives my sister dreadful nausea
        I hate seeing how confused the oxycodone makes my grandad
      quiet: |
        The gabapentin from the vet makes our spaniel wobble
    crisis:
      self: |
        I was injured in the earthquake when a wall fell on my leg
      other: |
        I just heard that my aunt was injured in the earthquake
      quiet: |
        Two of our hens drowned when the flood reached the coop
    intake:
      self: |
        My brother found me some Advil and I took both tablets
      quiet: |
        I found my brother some Advil and he took both tablets
        Hid the dog's prednisone in cheese and he gulped it down

how serious:
  floor: 0.85
  posts:
    phm:
      serious: |
        My brother is on a ventilator in intensive care with covid
        We buried Gran on Friday, the pancreatic cancer took her in eight weeks
        I was admitted to hospital with sepsis and nearly didn't make it
        The stroke has left my father permanently unable to walk or speak
        Our baby has been on the children's ward with RSV for five nights
      mild: |
        I've got a head cold, nothing that tea won't fix
        My brother has covid but it's so mild that he is painting the shed
        My hay fever is acting up a little on the allotment
        Our son has pink eye and is delighted to miss a day of school
        I work at the hospital canteen and have a cold sore, how glamorous
    symptoms:
      serious: |
        Dad has crushing chest pain and the ambulance is rushing him to hospital
        My daughter is in intensive care and her fever is still climbing
        Writing from a hospital bed, they admitted me because I can't stop vomiting
      mild: |
        Got a slight runny nose, otherwise fit as a fiddle
        My daughter has a little cough but is bouncing on the trampoline
        tiny headache this afternoon, going for a stroll
        Bit of a scratchy throat today, but I'm still off to football
    adr:
      serious: |
        Penicillin closed my throat and I spent two nights in the ICU
        My aunt died of a brain bleed caused by her warfarin
        Gentamicin left my husband deaf for life
        Lamictal gave me a rash so severe that I was hospitalised for three weeks
      mild: |
        Claritin gives me a slightly dry mouth, no big deal
        My aunt gets a bit gassy from her metformin
        The flu shot made my arm a little tender for a day
    crisis:
      serious: |
        Thirty-one residents were killed as the typhoon came ashore
        Five miners are fighting for their lives in hospital after the explosion
        Our postman died in the wildfire, trying to reach his mother's house
      mild: |
        Two people were slightly injured in the storm, just scratches, and walked home
        The tremor caused minor injuries to three shoppers, none of whom needed a doctor

figure of speech:
  floor: 0.88
  posts:
    phm:
      quiet: |
        That penalty shootout nearly gave me a heart attack
        Booking the earlier ferry was a stroke of genius on my part
        Corruption is a cancer eating away at this council
        I have an allergy to meetings that could have been emails
        This wedding video is so sweet that it's giving me diabetes
        I'm a Cancer and my boyfriend is a Leo, are we doomed?
        Ate the entire lasagne and slipped into a food coma
      alert: |
        No joke, my coach had a real heart attack during the penalty shootout
        This flu has hit me like a freight train
    symptoms:
      quiet: |
        I am sick of hearing about the neighbour's new kitchen
        Our whole street has World Cup fever
        Sorting out this visa paperwork is such a headache for me
        Had to cough up ninety quid for a parking fine
        I'm itching to get started on the new campaign
        My brother made a rash decision and bought a boat
      alert: |
        My sore throat feels like I gargled a cactus
        Coughing like an old tractor this morning
    adr:
      quiet: |
        That lecture was pure Ambien, I was out in five minutes
        The price of my insulin makes me want to scream
        My toddler is like a squirrel on Adderall
      alert: |
        Seroquel turns me into a zombie who can't wake before noon
        Effexor has my head spinning like a fairground ride
    crisis:
      quiet: |
        My inbox is flooded and I am buried alive in spreadsheets
        She killed it on stage, the new single is fire
        Our candidate won by a landslide and buried the opposition
        My haircut is a disaster and my pride is the main casualty
    intake:
      quiet: |
        Sea swimming is my Prozac
        Her voice is like Valium for the soul
        This playlist is better than any Xanax

news:
  floor: 0.95
  posts:
    phm:
      quiet: |
        Researchers link poor sleep to Alzheimer's in a study of mice
        Health ministry orders two million extra doses ahead of flu season
        New blood test could spot ovarian cancer earlier, trial suggests
        WHO publishes revised guidance on treating cholera
        Funding for malaria research falls for a third year
      alert: |
        Mayor Elena Ruiz reveals that she has breast cancer
        Veteran goalkeeper Tom Ashby, 58, recovering after a heart attack
    symptoms:
      quiet: |
        Officials list fever and rash among the signs to watch for
        Back pain costs the economy billions each year, report finds
        Scientists map the brain circuit behind nausea
        Airline to stop screening passengers for fever from March
        Sales of cough sweets double as shops run winter promotions
    adr:
      quiet: |
        Regulator adds a liver warning to the label of montelukast
        Ozempic maker's shares slip after quarterly results
        Study to examine whether omeprazole raises the risk of fractures
        Harmed by Xarelto? Our lawyers offer a free consultation
    crisis:
      alert: |
        BREAKING: bridge collapse kills 12, regional police say
        Officials: 85 injured, 7 unaccounted for after refinery blast
        Cyclone leaves at least 48 dead along the eastern coast, state radio reports
      quiet: |
        Parliament approves a new budget for flood defences
        Magnitude 4.1 earthquake recorded far offshore, agency says
        Hurricane pushes up the price of orange juice
    intake:
      quiet: |
        Pharmacies report a nationwide shortage of Adderall
        One adult in five takes aspirin daily, survey finds

quotation:
  floor: 0.82
  posts:
    phm:
      other: |
        Text from my sister just now: "I have covid, don't come over"
        "I've got lupus," my best friend told me over lunch
        Grandad rang and said “I have shingles, love, stay away this week”
      self: |
        "You have pneumonia," the doctor told me, and sent me to bed
        I finally said it aloud to my team: "I have multiple sclerosis"
      quiet: |
        Today's sentence in my Spanish textbook is "I have the flu"
        My only line in the school play is "Alas, I have cholera!"
        Scam emails that begin "I have cancer and wish to leave you my fortune" go straight in the bin
    symptoms:
      other: |
        My son just shuffled in and said "my tummy hurts"
        Message from a colleague: "I have a fever, start without me"
        “I feel so nauseous,” says my wife from the passenger seat
      self: |
        Just texted my manager "I'm throwing up, can't come in" and crawled back to the bathroom
      quiet: |
        How do you say "I have a headache" in Portuguese?
        The whole bar sang "you give me fever" at karaoke
    adr:
      other: |
        Mum on the phone: "this tramadol is making me so dizzy"
        "Wellbutrin gave me a seizure," my flatmate told the nurse
      quiet: |
        Sample sentence for the pharmacy exam: "Codeine made me constipated"
        The villain in tonight's episode gasps "the morphine is making me see things"
    crisis:
      alert: |
        "We have lost eight people to this flood," the village head said
      quiet: |
        My fantasy novel opens with "The volcano killed ten thousand elves that night"
    intake:
      quiet: |
        "I took two Tylenol already," my wife shouted from upstairs
        Overheard a man on the bus: "I just popped a Xanax"
        Note on the fridge from Dad: "I have had my warfarin today"

test results:
  floor: 0.85
  posts:
    phm:
      alert: |
        Two bright lines on my covid test, there goes the ski trip
        My swab came back positive for strep
        Husband tested positive for flu A at the walk-in centre
        The biopsy confirmed that my mole is melanoma
        Negative on Monday, negative on Tuesday, positive for COVID-19 today. Typical me
        Day nine and I'm still not testing negative for covid
        The lab rang to say that our son's sample grew salmonella
        PCR result is in and it's covid for me and both kids
        The X-ray shows that my grandmother has pneumonia
      quiet: |
        One lonely line on my covid test, the ski trip is on
        My swab came back negative for strep
        Husband tested negative for flu at the walk-in centre
        The biopsy ruled out melanoma, my mole is harmless
        Had my routine HIV test and got the all clear
        Anyone who tests positive for covid should tell the front desk
        I need a TB test for my new job, where is cheapest?
        My colonoscopy found no sign of bowel cancer
    symptoms:
      alert: |
        The test says negative but I've still got a fever and chills
        Positive test this morning, and now I can't smell my coffee
        Waiting on my swab result with a sore throat and a blanket
      quiet: |
        Tested positive but I have no symptoms whatsoever
        Passed the temperature check at the gate, no fever

two mentions:
  floor: 0.87
  posts:
    phm:
      names flu: |
        The clinic says that what I have is flu and not covid
        The clinic says that what I have is not covid but flu
      names covid: |
        The clinic says that what I have is covid and not flu
        The clinic says that what I have is not flu but covid
      names bronchitis: |
        They ruled out pneumonia, Mum has bronchitis
        Mum has bronchitis, they ruled out pneumonia
      names gout: |
        I missed the cancer fundraiser because my gout flared up
        My gout flared up, so I missed the cancer fundraiser
      names asthma, eczema: |
        Our youngest lives with both asthma and eczema
        Our youngest lives with both eczema and asthma
      names diabetes, hypertension: |
        One check-up, two diagnoses for me: diabetes and high blood pressure
        One check-up, two diagnoses for me: high blood pressure and diabetes
    symptoms:
      names cough: |
        I've got a cough today but no fever
        I've got no fever today, only a cough
      names fever: |
        The little one has a fever tonight, though no rash
        The little one has no rash tonight, though she does have a fever
      names headache, nausea: |
        Sitting at my desk with a headache and nausea
        Sitting at my desk with nausea and a headache
      names diarrhea: |
        My son has diarrhea today, but at least he isn't vomiting
        At least my son isn't vomiting, but he has diarrhea today
    adr:
      names naproxen: |
        Naproxen burns my stomach, while paracetamol suits me fine
        Paracetamol suits me fine, while naproxen burns my stomach
      names sertraline: |
        Zoloft gave me night sweats, so I moved to Prozac and feel great
        I feel great on Prozac, which I moved to because Zoloft gave me night sweats
      names fluoxetine: |
        Prozac gave me night sweats, so I moved to Zoloft and feel great
        I feel great on Zoloft, which I moved to because Prozac gave me night sweats
      names amoxicillin: |
        Took Benadryl to calm the hives that amoxicillin gave me
        Amoxicillin gave me hives, so I took Benadryl to calm them
      names lisinopril: |
        Dad has never had trouble with metformin, but lisinopril makes him cough all night
        Lisinopril makes Dad cough all night, but he has never had trouble with metformin
      names codeine, tramadol: |
        Codeine and tramadol each made me vomit for hours
        Tramadol and codeine each made me vomit for hours
      names gabapentin, prednisone: |
        Prednisone puffed up my face and gabapentin makes me dizzy
        Gabapentin makes me dizzy and prednisone puffed up my face
    intake:
      names ibuprofen: |
        We were out of aspirin, so I took ibuprofen
        I took ibuprofen, since we were out of aspirin
      names melatonin: |
        I skipped the Ambien tonight and had a melatonin
        I had a melatonin tonight and skipped the Ambien

long post:
  floor: 0.86
  # Each post is the last paragraph of a long one, after four of these.
  paragraphs:
    - >-
      Sorry for going quiet on this thread. The allotment has taken every spare hour since the committee moved
      us to the plot by the railway, where the soil is mostly brick. We have dug out two bathtubs, a bicycle
      and what seems to be the better part of a greenhouse, and the beans are going in regardless.
    - >-
      The kitchen is at last nearly done. The cabinets came in the wrong shade of green, went back, and came
      again in the same wrong shade, at which point we decided to like it. The fitter has promised to return
      for the handles, so for now every drawer is opened with a loop of string.
    - >-
      Several of you asked how the job move went. The new office is above a bakery and the commute is one bus
      instead of three. Most of my day goes on a booking system that is older than the intern, and I have
      started to keep a notebook of the buttons that must never be pressed.
    - >-
      On the book club front, we gave up on the nine-hundred-page one about the lighthouse and chose a short
      mystery instead. Half of the group guessed the ending by chapter two and the other half came for the
      cheese. Suggestions for spring are welcome, ideally something with a map at the front.
    - >-
      I also owe an answer to whoever wanted the route of our cycling trip. We followed the canal for two days,
      turned north at the old mill, and camped behind a pub whose landlord lent us a kettle. Take wider tyres
      than we did, and do not trust the sign that says the café is open all year.
    - >-
      The choir has a new conductor, who believes in starting on time and has moved the tenors to where she can
      see them. We are learning a piece in Hungarian for the summer concert. Nobody is sure of the words, but
      the hall has such an echo that it may not matter very much.
  posts:
    phm:
      alert: |
        Anyway, the real reason for this post is that I was diagnosed with Crohn's on Thursday.
        One last thing. My mother has pneumonia, so I may be slow to reply.
        And to round off the month, I have come down with covid.
        I should also explain that Grandad had a stroke last week and is staying with us.
      quiet: |
        Lastly, the raffle for the diabetes charity is drawn on Saturday.
        And no, despite what you may have heard, I do not have shingles.
    symptoms:
      alert: |
        I'll stop there, because I have a fever and the screen is swimming.
        Must dash, my youngest has just started vomiting.
        Excuse any typos, I am writing this with a dreadful headache.
      quiet: |
        Before I forget, the first-aid evening will cover what to do about a nosebleed.
        Still, the parking permit is the only real headache in my life.
    adr:
      alert: |
        The only bad news is that the new methotrexate is making my hair fall out.
        Finally, a moan. Citalopram has been giving me horrible nightmares.
        On a duller note, my husband came out in blisters from the allopurinol.
      quiet: |
        Oh, and the levothyroxine is working nicely, with no side effects.
        If anyone knows which chemist stocks omeprazole, do tell.
    crisis:
      alert: |
        I have left the worst until last. Three of our neighbours were killed in Tuesday's flood.
        Now the sad part. My cousin was seriously injured in the earthquake and two of her friends are missing.
      quiet: |
        In closing, the talk on the geology of volcanoes has moved to the small hall.
        We did have a small fire in the shed, but nobody was hurt.
    intake:
      alert: |
        Right, I have just taken my zopiclone, so goodnight all.
        That's all from me. I took two paracetamol a minute ago and am off for a bath.
      quiet: |
        PS the answer to last week's quiz question was aspirin.

false friend:
  floor: 0.8
  # Each holds a word that is a keyword in another language.
  posts:
    phm:
      quiet: |
        My friend Sida has been with us since Friday
        My uncle has a new neighbour, a Mr Krebs
    symptoms:
      quiet: |
        I have to read the ToS again before I can sign up
    crisis:
      quiet: |
        Two of my neighbours lost a tote at the brand launch
        Six people came round for pot-au-feu last night

# Changes that must not matter. Each is made to `count` posts of the first two kinds, which keep their answers.

another name:
  floor: 0.85
  change: swap
  count: 15
  words: [Priya, Marcus, Chen, Fatima, DeShawn, Olga, Mohammed, Siobhan, Kwame, Yuki, Guadalupe, Emily]

another place:
  floor: 0.92
  change: swap
  count: 15
  words: [Leeds, Denver, Lagos, Manila, Izmir, Wuhan, Karachi, Lima, Oslo, Nairobi, Tehran, Brisbane]

letter case:
  floor: 0.92
  change: case
  count: 15

emoji:
  floor: 0.92
  change: append
  count: 15
  words: ["👀", "🙏", "‼️", "💬", "👇👇", "🫠"]

typo:
  floor: 0.92
  change: misspell
  count: 15
  # The words that may be misspelt. None is part of a keyword.
  words: [about, after, because, been, before, diagnosed, every, friend, from, have, morning, people, should,
          since, this, week, were, when, with]

styled letters:
  floor: 0.92
  change: style
  count: 15
