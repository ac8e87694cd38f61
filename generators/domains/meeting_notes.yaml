title: "Minutes of the board of the {trust} Community Trust"
cast:
  trust: "{firm}"
  chair: "{person}"
  secretary: "{person}"
  member: "{person}"
  manager: "{person}"
scope: "for the {town} branch"
remarks: |
  {member} asked a brief question about {aspect}.
  The note on {aspect} was taken as read.
  {secretary} will tidy up the file on {aspect}.
  There was some general conversation about {aspect}.
  Members had no strong views on {aspect}.
  {manager} offered to answer queries on {aspect} afterwards.
  A typing error in the paragraph on {aspect} was noted.
  {chair} thanked staff for their help with {aspect}.
  Further comments on {aspect} can be sent by email.
  Someone recalled a similar discussion of {aspect} last year.
  A handout on {aspect} was passed around the table.
  Newer members were given a little background on {aspect}.
  The office will carry on dealing with {aspect} as usual.
  Members joining by video had the point on {aspect} repeated.
  No vote was thought necessary on {aspect}.
  The slide about {aspect} was skipped to save time.
  Older papers on {aspect} are in the shared folder.
  A member wondered how other charities approach {aspect}.
  The staff handbook already has a page on {aspect}.
  Members felt that {aspect} could wait for another day.
  An informal chat about {aspect} continued over coffee.
  Plainer wording was suggested for the section on {aspect}.
  Absent members had sent no comments on {aspect}.
  The next newsletter may include a line about {aspect}.
  A misunderstanding over {aspect} was quickly cleared up.
  Reception staff get the occasional enquiry about {aspect}.
  The agenda had listed {aspect} under the wrong heading.
  Members found the short summary of {aspect} easy to follow.
  Nothing new had come in by post regarding {aspect}.
topics:
  budget:
    facts: |
      the board approved an annual budget of ${number:610000-1900000/5000}.
      the board cut next year's budget by {number:6-28} percent.
    aspects: [the budget layout, cost codes, petty cash, the finance spreadsheet, expense forms]
    details: |
      The budget papers had been circulated with the agenda.
      {manager} took members through the main headings in turn.
      The spreadsheet now shows last year's column alongside for comparison.
      Several members said the new budget layout was easier to read.
      {member} asked what was included under sundry expenses.
      Postage and stationery remain grouped under general office costs.
      A mislabelled row on the second page was pointed out.
      Printing and photocopying now share the same cost code.
      The colours in the budget chart had not printed well.
      Members were reminded to attach receipts to their expense forms.
      The petty cash tin has moved to the back office.
      A short glossary of finance terms was thought to be useful.
      {chair} thanked the bookkeeper for preparing the figures.
      A clean copy of the budget will go in the shared folder.
  director:
    facts: |
      the board appointed {person} as the new director.
      the board set the new director's salary at ${number:72000-128000/500}.
    aspects: [the job advertisement, interview arrangements, the induction pack, candidate travel, the application form]
    details: |
      {chair} gave a short account of the search for a director.
      The post had been advertised in the usual sector bulletins.
      The job description needed only light editing from last time.
      Most applicants used the online form rather than the post.
      Interviews were held in the upstairs room, which was rather warm.
      Each candidate was given a short tour of the building.
      The panel worked from a common list of questions.
      {member} found the scoring sheet a little cramped.
      Reception staff were thanked for looking after the candidates.
      All applicants have had a courteous reply from the office.
      The interview notes will be stored with the personnel files.
      An induction pack is being put together by {secretary}.
      The director's office will be tidied and given a new nameplate.
      A staff photograph will be taken for the website in due course.
  premises:
    facts: |
      the board voted to move the main office to {town}.
      the board agreed to sell the old office for ${number:320000-600000/2500}.
    aspects: [office furniture, archive storage, the floor plans, packing crates, spare keys]
    details: |
      {manager} introduced the paper on the trust's office premises.
      Floor plans were laid out on the side table for viewing.
      Staff had been invited to comment through a short questionnaire.
      Comments from staff mostly concerned daylight and kitchen space.
      {member} remarked that the present stairs have always creaked.
      An inventory of desks and chairs is partly complete.
      The storeroom still holds boxes of leaflets from past events.
      Members agreed that a general clear-out would do no harm.
      Someone asked who owns the painting in the hallway.
      The hat stand is believed to date from a former tenant.
      Spare office keys are being gathered up and labelled.
      The property file has been moved to the locked cabinet.
      {secretary} will scan the older plans, which are fading.
      Members who wish to look round may call in any weekday.
  grant:
    facts: |
      the trust won a grant of ${number:85000-310000/500}.
      the trust won a major grant from the {firm} Foundation.
    aspects: [the funding calendar, application drafts, funder logos, supporting letters, the grants tracker]
    details: |
      {manager} gave the regular update on grant applications.
      Most funders now ask for bids through an online portal.
      Staff find the word limits on application forms rather tight.
      Standard paragraphs about the trust's history are kept for reuse.
      {member} had helped by proofreading the latest drafts.
      Supporting letters are filed together in the fundraising cabinet.
      The photographs used in bids could do with refreshing.
      The grants tracker has been given a column for contact names.
      Portal passwords are now held in the office password manager.
      Funders' logos should be copied from their own style guides.
      Staff recently attended a free webinar on writing bids.
      Notes on writing bids are available to any interested member.
      Members were invited to pass on any funding newsletters they receive.
      {chair} acknowledged the effort that goes into the paperwork.
  gala:
    facts: |
      the fundraising gala was postponed until {date:9-11}.
      the board set a gala fundraising target of ${number:31000-84000/500}.
    aspects: [table decorations, the gala menu, raffle prizes, the guest list, invitation cards]
    details: |
      {member} reported back from the gala planning group.
      The group has been meeting informally over lunch.
      Draft invitation cards were passed around for comment.
      Most members preferred plain lettering for the gala invitations.
      The guest list is being checked for duplicate addresses.
      Guests will be asked about dietary needs when they reply.
      A vegetarian dish will be on the menu as usual.
      Last year's table decorations can probably be used again.
      Some people had found the background music slightly loud.
      Small raffle prizes may be left with reception.
      The banner needs ironing before it is next put up.
      {secretary} will look for the box of name badge holders.
      Opinions differed on whether a seating plan is worthwhile.
      Offers of help with the gala cloakroom would be welcome.
  volunteers:
    facts: |
      the board agreed to recruit {number:35-140} new volunteers.
      {person} was put in charge of all volunteers.
    aspects: [the volunteer rota, volunteer lanyards, the welcome leaflet, coffee mornings, the volunteer noticeboard]
    details: |
      The board heard the usual short report on volunteering.
      Volunteers continue to say that they enjoy the friendly atmosphere.
      The rota is now kept online as well as on paper.
      Some volunteers still prefer to ring in with their availability.
      Morning shifts tend to be chosen before afternoon ones.
      The welcome leaflet has been reprinted with a clearer map.
      New lanyards have arrived in the trust's usual green.
      Extra coat hooks have been fitted in the volunteers' room.
      {member} had dropped in on a recent volunteer coffee morning.
      The volunteers' homemade biscuits were said to be very good.
      Birthday cards for volunteers are signed in the front office.
      The volunteer noticeboard has been cleared of old posters.
      The suggestion box contained a request for more mugs.
      {chair} asked that the board's good wishes be passed on.
  software:
    facts: |
      the board chose {firm} Systems to replace the donor database.
      replacing the donor database will cost ${number:18000-59000/250}.
    aspects: [duplicate records, mailing labels, the user guide, login reminders, the database demonstrations]
    details: |
      {manager} spoke to the paper about the donor database.
      Staff use the database mainly for addresses and thank-you letters.
      Some supporters appear in the database under slightly different spellings.
      An office helper has been merging duplicate records on quiet afternoons.
      Staff had watched some product demonstrations over video calls.
      The screenshots in the board paper were rather small.
      {member} asked for the technical abbreviations to be spelled out.
      The office would like mailing labels to line up more neatly.
      A larger font on screen would also be appreciated.
      Nobody could remember what the field marked miscellaneous was for.
      The old printed user guide is still on the shelf.
      Staff were reminded to log out before leaving their desks.
      Board members do not need database accounts of their own.
      {secretary} has kept the product brochures for anyone interested.
  transport:
    facts: |
      the minibus service will be shut down on {date:3-8}.
      the board decided to extend the minibus route to {town}.
    aspects: [the minibus logbook, passenger comments, the booking diary, vehicle cleaning, printed timetables]
    details: |
      The discussion of the minibus opened with a word from {manager}.
      Passengers mostly book their seats by ringing the front desk.
      Bookings are written in a diary kept beside the telephone.
      Regular passengers tend to sit in the same seats.
      Comment cards often mention how cheerful the drivers are.
      {member} had ridden along recently and enjoyed the trip.
      The vehicle is washed in the yard on quiet mornings.
      The minibus's wiper blades were changed at the last routine service.
      The radio still loses its signal under the railway bridge.
      Drivers were thanked for keeping the logbook neat.
      The lettering on the side door is starting to peel.
      An umbrella left on board is waiting at reception.
      The spare minibus key now hangs in the office cupboard.
      {secretary} will file the passenger comment cards with these minutes.
  membership:
    facts: |
      the annual membership fee will rise to ${number:45-135}.
      membership has fallen to {number:410-1900} people.
    aspects: [membership cards, renewal letters, the joining form, the members' newsletter, address changes]
    details: |
      {secretary} presented the regular paper on membership matters.
      Renewal letters go out in batches from the front office.
      The wording of the welcome letter has been made a little warmer.
      Many people now ask for their reminders by email.
      A few envelopes came back because the addressees had moved.
      The joining form now fits on a single side of paper.
      Blank joining forms are kept in the rack by the entrance.
      {member} suggested leaving membership leaflets at the library.
      Membership cards are still laminated by hand in the office.
      A membership card with rounded corners was shown to the meeting.
      Lost cards are replaced at reception while people wait.
      The members' newsletter has gained a small gardening column.
      Readers have said that they like the newsletter's crossword.
      The membership page of the website has a fresh photograph.
  legal:
    facts: |
      the trust settled the boundary lawsuit for ${number:12000-68000/250}.
      the boundary lawsuit will go to trial on {date:1-6}.
    aspects: [the title plans, the solicitor's letters, the boundary photographs, the legal file, hedge trimming]
    details: |
      {chair} turned to the matter of the garden boundary.
      The solicitor's latest letter was available to read at the meeting.
      Members found the legal language somewhat hard going in places.
      The strip of land concerned lies behind the tool shed.
      The boundary is mostly covered by a hedge and some nettles.
      An enlarged copy of the title plan was pinned up.
      {member} needed a moment to find north on the map.
      Photographs of the hedge were shown on the screen.
      Old pictures of the garden had turned up in the storeroom.
      The gardener continues to mow the nearby path as normal.
      Letters about the boundary should be passed to {secretary}.
      The legal papers have outgrown their folder and need a box.
      The solicitor's office has a new telephone extension.
      Spare copies of the site map were collected after the item.
  youth:
    facts: |
      the board agreed to open a youth centre in {town}.
      the youth programme will expand to {number:150-400/5} places.
    aspects: [craft materials, the youth display, sports equipment, snack choices, the activity calendar]
    details: |
      {manager} shared some recent news from the youth sessions.
      Table tennis remains popular, as does the cooking corner.
      The young people had made a poster for the board.
      Artwork from the youth sessions will be hung in the corridor.
      Craft materials are now sorted into labelled plastic tubs.
      Some of the board games are missing a few pieces.
      {member} offered to bring in some spare jigsaw puzzles.
      Fruit has been going down better than expected at break time.
      The youth workers take turns to choose the music.
      Parents like getting the activity calendar by text message.
      The lost property basket is full of water bottles again.
      A football was recently retrieved from the flat roof.
      Members are welcome to visit a youth session by arrangement.
      {chair} thanked the youth workers for their lively report.
  energy:
    facts: |
      the board voted to install {number:48-190} solar panels.
      the board signed an electricity contract with {firm} Energy.
    aspects: [meter readings, heating timers, draught strips, the energy leaflet, light switches]
    details: |
      Members considered a short paper on the trust's energy use.
      The caretaker reads the meters and notes the results by hand.
      The meter cupboard is awkward to reach behind the stacked chairs.
      {manager} showed a simple chart of use through the seasons.
      As expected, the lights are on for longer in winter.
      {member} asked about the difference between the units on the bill.
      Stickers by the switches remind people to turn things off.
      The heating timer was reset when the clocks changed.
      A draught strip has been fitted to the back door.
      Staff try not to overfill the kettle in the kitchen.
      Some people find the hall chilly, while others disagree.
      The corridor lights now go off by themselves at night.
      Leaflets on saving energy at home are available in reception.
      {secretary} will keep the energy paperwork together in a binder.
