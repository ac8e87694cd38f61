# Parts of fictional names. No word is in two lists.
given: >
  Amara Bruno Carmen Dmitri Elena Farid Greta Hassan Imogen Jonas Keiko Lorenzo Maya Nikhil Olga
  Pedro Rosa Samir Tessa Umar Vera Wesley Ximena Yusuf Zara Anton Bianca Callum Dalia Emeka Freya
  Gideon Hana Ivan Jolene Kofi Leila Marek Noor Oscar Priya Rafael Sonia Tomas Ursula Viktor Wanda
  Yara
family: >
  Abara Bellamy Castellano Dragomir Eklund Fairbairn Galloway Haddad Ibarra Jansen Kowalik
  Lindqvist Mbeki Nakamura Oyelaran Petrakis Quigley Rahimi Sandoval Thackeray Underhill Valente
  Whitlock Yamada Zielinski Achterberg Brannigan Chaudhry Delacroix Esposito Fontaine Gundersen
  Halloran Iwasaki Jovanovic Kapoor Lombardi Moreau Novak Ostrowski Pellerin Rasmussen Szabo
  Tremblay Varga Winslow Yilmaz Zamora
firm: >
  Aldervane Brightwold Corvane Dunmarrow Elmsworth Fennimore Garrowby Halvern Ironmead Jessamy
  Kestrow Larkmoor Merrivane Norcrest Orrindale Pellwick Quarrendon Rookhaven Stavely Tarnwick
  Ulverne Vantrell Westerling Yarrowby Zelmont Ambrell Bexmoor Calderon Drayvale Everholt Foxmarsh
  Glenvarr Hartwyn Inglemoor Kilbrenn Lowmarch Mossgrave Netherwold Ovenden Pinecastle Redmarsh
  Solvane Thornquist Umberley Verrill Wrenfield Ardwyn Belcaster
town_start: >
  Ash Bram Cran Dun Elder Fern Gales Hazel Kings Lang Marl Nettle Oak Pen Raven Sedge Thorn Wex
  Willow Yar
town_end: >
  combe bridge ford haven minster mouth port stead thorpe bury field borough
