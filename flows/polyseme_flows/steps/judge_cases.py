"""A sentence, a paraphrase, and one that means something else. Model-written and model-labelled."""

_ENGLISH = (
    (
        "The baker sold every loaf before noon.",
        "Before midday, the baker had sold all the loaves.",
        "The baker sold no bread before noon.",
    ),
    (
        "A fox chased the hen across the yard.",
        "The hen was chased across the yard by a fox.",
        "The hen chased a fox across the yard.",
    ),
    (
        "The lecture was cancelled because the speaker was ill.",
        "As the speaker was sick, the lecture was called off.",
        "The lecture went ahead although the speaker was ill.",
    ),
    (
        "Marta bought a second-hand bicycle.",
        "Marta purchased a used bike.",
        "Marta sold a second-hand bicycle.",
    ),
    (
        "The bridge is older than the church.",
        "The church is not as old as the bridge.",
        "The church is older than the bridge.",
    ),
    (
        "Prices rose sharply last winter.",
        "There was a steep increase in prices last winter.",
        "Prices fell sharply last winter.",
    ),
    (
        "Where can I buy a train ticket?",
        "Where is it possible to purchase a ticket for the train?",
        "When does the last train leave?",
    ),
    (
        "The children were too tired to eat.",
        "The kids were so exhausted that they could not eat.",
        "The children were too hungry to sleep.",
    ),
    (
        "Three of the windows were broken in the storm.",
        "The storm broke three of the windows.",
        "Nine of the windows were broken in the storm.",
    ),
    (
        "Nobody in the village owns a car.",
        "None of the villagers has a car.",
        "Everybody in the village owns a car.",
    ),
    (
        "How do I change my password?",
        "What should I do to change my password?",
        "How do I close my account?",
    ),
    (
        "The doctor advised him to rest for a week.",
        "He was advised by the doctor to take a week's rest.",
        "The river floods the meadow every spring.",
    ),
)
_FRENCH = (
    (
        "Le facteur a distribué toutes les lettres avant midi.",
        "Avant midi, toutes les lettres avaient été distribuées par le facteur.",
        "Le facteur n'a distribué aucune lettre avant midi.",
    ),
    (
        "Un chien a mordu le voisin dans le jardin.",
        "Le voisin a été mordu par un chien dans le jardin.",
        "Le voisin a mordu un chien dans le jardin.",
    ),
    (
        "Le concert a été annulé parce que la chanteuse était malade.",
        "Comme la chanteuse était souffrante, le concert a été annulé.",
        "Le concert a eu lieu bien que la chanteuse soit malade.",
    ),
    (
        "Nadia a acheté une voiture d'occasion.",
        "Nadia a fait l'achat d'une automobile d'occasion.",
        "Nadia a vendu une voiture d'occasion.",
    ),
    (
        "Le château est plus ancien que la mairie.",
        "La mairie est moins ancienne que le château.",
        "La mairie est plus ancienne que le château.",
    ),
    (
        "Les loyers ont fortement augmenté l'an dernier.",
        "Il y a eu une forte hausse des loyers l'année dernière.",
        "Les loyers ont fortement baissé l'an dernier.",
    ),
    (
        "Où puis-je acheter des timbres ?",
        "Où est-il possible d'acheter des timbres ?",
        "À quelle heure ferme la poste ?",
    ),
    (
        "Les élèves étaient trop fatigués pour travailler.",
        "Les élèves étaient si épuisés qu'ils ne pouvaient pas travailler.",
        "Les élèves avaient trop faim pour dormir.",
    ),
    (
        "Quatre arbres ont été abattus par le vent.",
        "Le vent a abattu quatre arbres.",
        "Douze arbres ont été abattus par le vent.",
    ),
    (
        "Personne dans l'immeuble ne possède de piano.",
        "Aucun habitant de l'immeuble n'a de piano.",
        "Tout le monde dans l'immeuble possède un piano.",
    ),
    (
        "Comment puis-je modifier mon adresse ?",
        "Que dois-je faire pour changer mon adresse ?",
        "Comment puis-je résilier mon abonnement ?",
    ),
    (
        "Le médecin lui a conseillé de marcher chaque jour.",
        "Le docteur lui a recommandé de marcher tous les jours.",
        "La rivière inonde la prairie à chaque printemps.",
    ),
)

CASES = {"en": _ENGLISH, "fr": _FRENCH}
