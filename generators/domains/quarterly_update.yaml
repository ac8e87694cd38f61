title: "{company}: quarterly update to shareholders"
cast:
  company: "{firm} {Kitchenware|Homewares|Housewares}"
  controller: "{person}"
  secretary: "{person}"
scope: "in the {town} division"
remarks: |
  Our approach to {aspect} is much the same as before.
  A few shareholders have written in about {aspect}.
  The annual report gives more background on {aspect}.
  {controller} can answer routine questions about {aspect}.
  We have shortened our usual commentary on {aspect}.
  The staff magazine recently carried a piece on {aspect}.
  Colleagues continue to share small ideas about {aspect}.
  Our website has a brief page about {aspect}.
  Managers touched on {aspect} at their regular meeting.
  We thank the teams who look after {aspect}.
  The accompanying slides make passing mention of {aspect}.
  Internal guidance on {aspect} has been lightly edited.
  {secretary} keeps the board's papers on {aspect}.
  New employees hear about {aspect} during their induction.
  We use the ordinary industry terms when describing {aspect}.
  Work on {aspect} carried on through the holidays.
  A summer intern helped to organize our notes on {aspect}.
  Readers may remember an earlier mention of {aspect}.
  We occasionally compare notes on {aspect} with trade associations.
  Files relating to {aspect} have moved to a shared drive.
  There is little to add this time about {aspect}.
  A footnote on {aspect} has been reworded for clarity.
  Local teams handle everyday decisions about {aspect}.
  We welcome informal feedback from readers on {aspect}.
  The checklist for {aspect} now fits on a single page.
  Visiting directors were given a short talk on {aspect}.
  Other companies treat {aspect} in a broadly similar way.
  Our printed edition places the note on {aspect} overleaf.
  We will mention {aspect} again when there is occasion.
topics:
  revenue:
    facts: |
      quarterly revenue reached ${number:112-480} million.
      quarterly revenue fell by {number:7-29} percent.
    aspects: [the sales tables, product categories, gift card accounting, the sales calendar, currency labels]
    details: |
      Revenue is presented on the same basis as in earlier updates.
      Sales are recorded when the goods reach the customer.
      Gift cards are counted when they are spent, as usual.
      The sales tables list our product categories alphabetically.
      Tea towels now appear under textiles rather than accessories.
      Shop and online sales are shown in neighbouring columns.
      Weekends remain the time when most people browse for cookware.
      Baking tins follow their familiar seasonal pattern.
      Regional teams send in their sales returns on a common form.
      {controller} and the finance team compile the sales figures.
      Totals in the sales tables may differ slightly through rounding.
      The revenue chart has been given clearer axis labels.
      A spreadsheet of the sales tables is on our website.
      We thank our shop teams for submitting their returns promptly.
  dividend:
    facts: |
      the board declared a dividend of {number:21-94} cents per share.
      the dividend is suspended until {date:1-12} next year.
    aspects: [dividend statements, bank mandates, the share register, shareholder addresses, the registrar's helpline]
    details: |
      Dividend administration is handled for us by an outside registrar.
      Most shareholders have chosen to be paid by bank transfer.
      A form for changing bank details is available online.
      Holders who move house should let the registrar know.
      Please quote your shareholder reference in any dividend enquiry.
      Account details are printed at the top of past statements.
      Dividend statements have been redesigned with a larger typeface.
      Copies of older statements can be downloaded at any time.
      Joint holders receive their post at the first address listed.
      People holding shares through a broker should contact that broker.
      The registrar's helpline is open during normal office hours.
      The registrar's telephone menu has recently been made shorter.
      A table of past dividends appears on our investor pages.
      {secretary} is happy to pass on comments about the registrar.
  acquisition:
    facts: |
      the company agreed to buy its rival {firm} Ceramics.
      the company bought a rival for ${number:31-98} million.
    aspects: [deal paperwork, project code names, adviser meetings, the document room, integration checklists]
    details: |
      Our corporate development team looks after acquisition matters.
      The team follows the trade press and attends the main fairs.
      Work on deals is guided by a checklist refined over the years.
      Projects are given code names, usually taken from garden birds.
      Deal documents are shared through an ordinary online data room.
      Deal folders are arranged by subject and then by date.
      Meetings with advisers are mostly held by video these days.
      Site visits tend to involve a good deal of train travel.
      Colleagues from finance and personnel lend a hand when asked.
      {secretary} arranges for deal papers to reach the directors.
      Signatures on deal papers are now generally collected electronically.
      Bound copies of agreements are still made for the company archive.
      Acquisition terms used here are explained in the glossary.
      We appreciate the team's patience with the paperwork involved.
  factory:
    facts: |
      the company will close its factory in {town}.
      a strike halted factory production for {number:12-54} days.
    aspects: [factory tours, floor markings, tool storage, shift handovers, production noticeboards]
    details: |
      Our factories press, coat and pack most of the cookware range.
      Production teams begin each shift with a short standing meeting.
      Handover notes are written on a whiteboard beside each line.
      Walkways on the factory floor were repainted during the quarter.
      Hand tools now hang on boards marked with their outlines.
      Routine oiling of the presses follows the makers' handbooks.
      Packing benches have been fitted with new tape dispensers.
      Metal offcuts are gathered in bins at the end of each line.
      Factory overalls are now supplied in a wider range of sizes.
      The canteens have added a soup to the lunchtime menu.
      A party of design students toured the pressing hall recently.
      Factory visitors are often taken with the old enamel signs.
      Photographs from the factory floor illustrate our printed edition.
      Manufacturing terms are explained on the inside back cover.
  workforce:
    facts: |
      the company will cut {number:140-920/5} jobs.
      all employees will get a pay rise of {number:4-13} percent.
    aspects: [the staff directory, payslip layouts, holiday booking, the staff survey, name badges]
    details: |
      Our personnel team supports colleagues in shops, offices and plants.
      Staff news is shared through team briefings and the intranet.
      The intranet's search box has been moved to the top.
      Colleagues can now book their holidays from a phone.
      Payslips have a tidier layout with fewer abbreviations.
      The staff directory has been refreshed with recent photographs.
      Name badges are being reissued as the old ones wear out.
      The employee handbook has gained an index.
      Our regular staff survey used the same questions as before.
      Paper copies of staff bulletins were available in break rooms.
      Long-serving colleagues continue to receive an engraved saucepan.
      The lunchtime walking group has kept going in all weathers.
      Headcount is reported using our usual definitions.
      General employment questions can be sent to the personnel mailbox.
  recall:
    facts: |
      the company recalled {number:14000-96000/500} pressure cookers.
      a pressure cooker recall cost the company ${number:6-27} million.
    aspects: [care leaflets, batch codes, the test kitchen, product registration, customer helpline scripts]
    details: |
      Product quality is overseen by a team based beside our test kitchen.
      The team cooks with sample products much as customers would.
      Rice and lentils are the usual ingredients for cooker tests.
      Test results are written up on a standard sheet.
      Every pressure cooker has a batch code stamped underneath.
      A picture on our website shows where to find each product's label.
      Owners can register their products online if they wish.
      Care leaflets are folded into the box with each item.
      Our instruction booklets now use drawings in place of photographs.
      Our helpline is often asked which pans suit a dishwasher.
      Helpline staff keep sample products on their desks for reference.
      Items sent back to us are logged at the goods entrance.
      Prepaid return labels can be printed at home.
      Product safety notices have their own page on our website.
  leadership:
    facts: |
      {person} was named the new chief executive.
      the chief executive will resign on {date:1-12}.
    aspects: [director biographies, the organization chart, board photographs, executive diaries, management briefings]
    details: |
      Leadership matters are considered by the board's nominations committee.
      The committee usually meets on the morning of a board meeting.
      The committee's terms of reference are posted on our website.
      {secretary} prepares the committee's agenda and takes the minutes.
      Senior managers continue to gather at the start of each week.
      Department heads take turns to chair management meetings.
      Executives also try to spend some time on the shop floor.
      The executive offices share a corridor with the design studio.
      Director biographies have been trimmed to a common length.
      New portraits of the board were taken against a plain background.
      The organization chart is now easier to read on a phone.
      Job titles in this update follow our house style.
      Letters for the leadership team may be sent to head office.
      Routine governance filings are made in the normal way.
  debt:
    facts: |
      the company borrowed ${number:45-190} million to refinance its debt.
      the company refinanced all its debt with {firm} Bank.
    aspects: [bank statements, treasury reports, signing lists, the borrowing note, lender meetings]
    details: |
      Borrowings are looked after by our small treasury team.
      The team reconciles the bank statements each working morning.
      Treasury reports follow a format that the directors know well.
      We keep in touch with lenders through routine catch-up calls.
      Lenders receive this update at the same time as shareholders.
      Our lenders' representatives are always welcome to visit our showroom.
      Loan documents are stored in a fireproof cabinet at head office.
      Scanned loan agreements are kept for everyday reference.
      The list of authorized signatories has been retyped.
      {controller} reviews the treasury calendar with the team.
      An unused bank account was tidied away during the quarter.
      The note on borrowings now follows the note on cash.
      Leases are shown on a separate line, as before.
      Readers will find common lending terms in the glossary.
  stores:
    facts: |
      the company will open {number:14-65} new stores next year.
      the company will open a flagship store in {town}.
    aspects: [window displays, shelf tickets, shopping baskets, store playlists, gift wrapping]
    details: |
      Our stores remain a place where customers like to handle products.
      Most stores follow a similar layout, with pans along the back wall.
      Window displays were changed to suit the season.
      The current displays feature copper pots and dried flowers.
      Shelf tickets have been reprinted in a clearer typeface.
      Wicker shopping baskets are gradually replacing the wire ones.
      Store teams choose background music from a shared playlist.
      Weekend cooking demonstrations continue to draw a friendly audience.
      Recipe cards are free to take from beside the tills.
      Gift wrapping is offered in plain brown paper with ribbon.
      Store managers swap display ideas in a group chat.
      Our property team keeps a standard list of shop fittings.
      Opening hours are shown on each store's web page.
      Shareholders are warmly invited to call in when passing.
  patent:
    facts: |
      the company lost a patent lawsuit against {firm} Brands.
      a court awarded the company ${number:8-42} million in patent damages.
    aspects: [patent drawings, trademark renewals, design notebooks, the legal calendar, the prototype archive]
    details: |
      Our legal team looks after the company's patents and trademarks.
      Most of the patents concern handles, lids and hinges.
      Designers record their ideas in dated notebooks.
      Early prototypes are kept on shelves in the studio basement.
      Some early design models are made only of card and tape.
      Patent drawings are prepared by a freelance illustrator.
      Routine renewals are tracked in a shared legal calendar.
      The certificates for our oldest patents hang in reception.
      Outside lawyers help with court paperwork when it arises.
      Patent paperwork tends to be lengthy and rather technical.
      {secretary} summarizes legal correspondence for the directors.
      New designers attend a short talk on intellectual property.
      Our published patents can be read in the public registers.
      The note on legal matters keeps its usual place in the accounts.
  online:
    facts: |
      a cyberattack exposed the data of {number:110000-870000/1000} online customers.
      a cyberattack shut the online shop for {number:5-23} days.
    aspects: [password reminders, the website footer, browser updates, the privacy page, technology helpdesk tickets]
    details: |
      Our website and office systems are run by an in-house team.
      The team sits next to customer service at head office.
      Routine software updates are generally installed overnight.
      Staff receive regular reminders about choosing sensible passwords.
      Posters about suspicious emails hang beside the coffee machines.
      Office laptops are labelled and listed in an equipment register.
      Everyday technical problems are reported through a helpdesk form.
      Forgotten passwords remain the most familiar request.
      The online shop's sign-in page has a slightly larger button.
      Our privacy page has been rewritten in plainer language.
      A link to our security advice appears in the website footer.
      Customers can change their email preferences in their account settings.
      The technology team attends the usual industry security briefings.
      Computing terms in this update are kept to a minimum.
  outlook:
    facts: |
      the full-year profit forecast was lowered to ${number:19-76} million.
      full-year profit is forecast to grow by {number:6-31} percent.
    aspects: [the planning timetable, forecast templates, the cautionary wording, analyst calls, the financial calendar]
    details: |
      Our outlook is prepared through the usual planning process.
      Each department fills in the same forecasting template.
      The planning form has gained a box for general comments.
      {controller} gathers the submissions into a single workbook.
      Planning meetings are held in the room above the showroom.
      The planners read the customary surveys of household spending.
      Our forecasters keep an eye on when the holidays fall.
      Forecasts are rounded to keep them easy to read.
      The standard caution about forward-looking statements appears at the end.
      Our forecasting vocabulary is unchanged from our previous update.
      Analysts may put questions about the outlook on our regular call.
      Joining instructions for analyst calls are on the investor pages.
      A recording of the outlook presentation will be posted online.
      The financial calendar can be added to a personal diary.
