// A detector that goes by letters calls one English sentence of a call in sixteen foreign, and cannot tell a Spanish
// name from Spanish. These everyday words can. They have no accents, which transcripts often lack, and none is a
// common name or a word of English.

const words = (text: string): string[] => text.trim().split(/\s+/);

export const TELLTALES: Record<string, string[]> = {
  en: words(`the and you your yours this that these those with for from have has had are is it its i im ive id of my we
    our us they them their she her his him what which who when where why how not dont cant wont isnt didnt can could
    would should will shall do does did be been being were was to in on at or if but by up out about there here thats
    whats youre theres lets yes yeah yep nope thanks thank please sorry hello hi hey bye goodbye good morning afternoon
    evening right sure fine great well now just one two three four five six seven eight nine ten twenty thirty
    forty fifty hundred mg ml per off new old day yet ask say see try pay left next last get got give need want
    know let speak talk talking speaking calling call go ahead hold wait help any some all more then than too very only
    again back today someone somebody anyone person human agent assistant automated representative operator nurse
    licensed member claim number birth name street understood certainly absolutely course`),
  es: words(`hola bueno buenos buenas gracias usted ustedes estoy esta estas estamos este esto eso tengo tiene tienen
    quiero quiere quisiera puedo puede podria necesito necesita hablar hablo habla hablando llamo llama llamando llamada
    llamar digame diga dias tardes noches senor senora claro que cual quien cuando donde porque por para pero una uno
    muy bien tambien aqui ahora hoy ayer manana fecha nacimiento numero miembro nombre momento ayudar ayudarle ayuda
    enfermera enfermero doctora licenciada asistente agente alguien verdad entiendo perdon perdone disculpe siento adios luego nada si
    sus nuestro nuestra fue sera somos eres seguro receta cita reclamo cuatro cinco seis siete ocho nueve cero
    espanol ingles perfecto correcto listo acuerdo supuesto muchas alo mucho gusto espere trabajo humano maquina`),
  pt: words(`ola obrigado obrigada voce nao sou estou tenho quero posso pode falar falando uma pessoa bom boa seu sua
    meu minha qual nascimento enfermeira ajudar preciso muito tudo bem isso senhor senhora ligando com sim`),
  fr: words(`bonjour bonsoir merci oui je suis vous votre vos nous avec une est cest etes pas quel quelle quoi ici
    parler voudrais veux peux pouvez plait naissance infirmiere personne daccord revoir tres dans sont avez jai mais
    quelquun appelle madame monsieur`),
  de: words(`ich sie ihr ihre ihnen ist nicht nein danke bitte guten und ein eine einem einen mit mochte sprechen wie
    hier sind haben habe kann konnen wir das auf fur mensch menschen geburtsdatum genau hallo ja`),
  it: words(`buongiorno buonasera grazie sono vorrei parlare sto chiamo della nascita infermiera questo questa che
    perche prego certo suo mio`),
  vi: words(`toi xin chao khong vang muon noi chuyen voi nguoi cua duoc biet ngay sinh goi phong kham giup cam
    nay roi chua hiem benh`),
  tl: words(`po opo ako ikaw kayo ninyo niyo ang mga ng ano ito iyan hindi salamat kumusta magandang umaga gusto kong
    makausap isang naman lang kailangan pwede puwede sige siya namin natin`),
  ht: words(`mwen wi bonjou bonswa mesi souple tanpri kijan kisa vle yon moun nesans enfimye ede kapab avek nou ak
    konnen bezwen rele eske`),
  hi: words(`namaste haan nahi nahin aap aapka aapki mujhe hoon hain kya kaise kripya dhanyavaad baat theek chahiye`),
};

/** Also English, or parts of names, so they count only beside a telltale. */
export const DOUBTFUL = new Set(
  words(`a al as com con da de del der des di die dos du e el em en es et favor ha hay il ka ki ko la las le les lo los
    ma me mi na ne no o os ou pa persona real sa se sim sin so son soy su ta te tu um un y ya yo bin dia cam hindi toi
    sou po ak wi vang chao xin ng ang sinh phong lang ja gusto uh huh mm hmm ah oh ok dr mr mrs ms st ave apt jr`),
);
