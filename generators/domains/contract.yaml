title: "Services agreement between {supplier} and {customer}"
cast:
  supplier: "{firm} {Facilities|Maintenance|Engineering}"
  customer: "{firm} {Foods|Logistics|Textiles|Packaging}"
scope: "under the {town} site contract"
remarks: |
  Questions about {aspect} should go to the usual account contacts.
  Each party shall keep its own file on {aspect}.
  Routine messages about {aspect} may be sent by email.
  The Supplier shall brief its staff on {aspect} as needed.
  The Customer may ask for a short note on {aspect}.
  Any guidance issued on {aspect} is for convenience only.
  The parties may discuss {aspect} at any regular meeting.
  Forms used for {aspect} may be updated from time to time.
  Papers concerning {aspect} shall be written in plain English.
  Clerical errors concerning {aspect} may be corrected without formality.
  Ordinary trade practice applies to {aspect} where this clause is silent.
  Either party may suggest a simpler way of handling {aspect}.
  Scanned copies are acceptable for anything to do with {aspect}.
  The account managers may settle minor points about {aspect} by telephone.
  Letters about {aspect} should quote the contract reference.
  Each party bears its own office costs for {aspect}.
  New staff shall be shown the current procedure for {aspect}.
  The Supplier may use its standard templates for {aspect}.
  Examples given in relation to {aspect} are only illustrations.
  The Customer shall acknowledge queries about {aspect} reasonably promptly.
  Notes on {aspect} belong in the shared contract folder.
  Both parties shall take a practical approach to {aspect}.
  A deputy may deal with {aspect} during holiday periods.
  Outdated instructions on {aspect} should be marked as superseded.
  The operations manual gives further background on {aspect}.
  No separate signature is needed for reminders about {aspect}.
  Informal comments on {aspect} do not amend this clause.
  Duplicate paperwork on {aspect} may be discarded after checking.
  Headings that mention {aspect} are only an aid to reading.
topics:
  fees:
    facts: |
      the annual service fee is ${number:120000-890000/500}.
      the Customer must pay a monthly fee of ${number:11000-74000/50}.
    aspects: [invoicing, purchase orders, credit notes, account statements, remittance advice]
    details: |
      Charges are invoiced by {supplier} through its usual billing system.
      Each invoice shall quote the purchase order to which it relates.
      Invoices may be sent electronically to the Customer's accounts team.
      A short description of the work should accompany every invoice.
      Sales tax is shown on its own line where it applies.
      Payment is made by bank transfer to the Supplier's nominated account.
      Each side bears the transfer charges of its own bank.
      The Customer shall send a remittance advice with each payment.
      An invoice with a clerical error may simply be reissued.
      Credit notes should refer to the invoice that they correct.
      Billing queries go first to the accounts team at {supplier}.
      A statement of account is available to the Customer on request.
      Changes of billing address should be confirmed in writing.
      Paper copies of invoices are not required by either party.
  term:
    facts: |
      the agreement expires on {date:1-12} {year:2031-2038}.
      the agreement runs for a fixed term of {number:26-84} months.
    aspects: [renewal talks, the contract calendar, expiry reminders, extension letters, the signed copies]
    details: |
      The term is counted by reference to the ordinary calendar.
      Public holidays falling within the term do not lengthen it.
      Each party shall note the key dates in its contract diary.
      Preparatory visits made before signature do not count towards the term.
      The Supplier may send a courtesy reminder as the term closes.
      Either party may raise the subject of renewal at any time.
      Renewal talks may be held in person or by video call.
      An agenda for renewal talks should be shared beforehand.
      Taking part in renewal talks does not commit either side.
      Any extension shall be recorded in a short side letter.
      The signed original is kept on file by {customer}.
      The same contract reference is used throughout the term.
      References to a day mean a day in local time.
      A change of financial year has no effect on the term.
  termination:
    facts: |
      either party may terminate by giving {number:35-180/5} days' notice.
      early termination costs the Customer a penalty of ${number:25000-95000/250}.
    aspects: [termination letters, the exit checklist, handover meetings, returned passes, the closing statement]
    details: |
      A termination letter should be on the sender's headed paper.
      A notice need not follow any particular form of words.
      A courtesy copy of any notice may be emailed to the account manager.
      The receiving party should acknowledge a notice when it arrives.
      On exit, the parties shall work through a simple handover checklist.
      Handover meetings may take place at either party's offices.
      Visitor passes and keys are returned at the front desk.
      The Supplier shall clear its lockers before its staff leave.
      Borrowed manuals should go back to {customer} in reasonable condition.
      Shared mailboxes may be closed once the handover is complete.
      Post arriving after the exit shall be forwarded without charge.
      The Supplier's signs shall be removed from the service entrance.
      Either party may ask the other for feedback on leaving.
      The completed exit checklist is kept on the contract file.
  liability:
    facts: |
      the Supplier's total liability is capped at ${number:900000-4800000/10000}.
      the Supplier's liability for each claim is limited to ${number:150000-850000/5000}.
    aspects: [claim forms, evidence of loss, damage photographs, the claims log, repair quotations]
    details: |
      A claim for loss should describe briefly what went wrong.
      The claiming party may use its own standard claim form.
      Photographs of any damage are helpful but are not compulsory.
      Receipts supporting a claim may be supplied as scanned copies.
      Each claim is given a reference by {supplier} on receipt.
      Related claims may be grouped together for ease of handling.
      Damaged items should be set aside until they have been seen.
      Either party may arrange a convenient visit to view the damage.
      Repair quotations may be obtained from any competent local firm.
      An apology offered by staff is treated as a courtesy.
      The account managers shall keep a shared log of open claims.
      Progress on a claim may be reported by ordinary email.
      A claim may be withdrawn by a short written message.
      Closed claims are archived with the other contract papers.
  insurance:
    facts: |
      the Supplier must insure its work with {firm} Mutual.
      the Supplier must carry ${number:5-25} million of insurance cover.
    aspects: [insurance certificates, policy renewals, broker enquiries, policy wording, premium receipts]
    details: |
      Insurance paperwork is handled by the head office of {supplier}.
      A copy of the insurance certificate shall be provided on request.
      A broker's letter is acceptable while a certificate is being prepared.
      Certificates should show the policy number and the insured's name.
      The Customer may display the certificate in its site office.
      Policy documents may be supplied in electronic form.
      The Customer need not read or approve the policy wording.
      Renewal paperwork shall be forwarded once the broker issues it.
      Expired certificates may be taken down and recycled.
      The Supplier remains free to use a broker for the paperwork.
      Spelling mistakes in a certificate should be reported to the broker.
      Insurance surveyors shall sign in like any other visitor.
      The Customer shall help with routine questionnaires from the insurer.
      Premium receipts are kept with the Supplier's own accounting records.
  disputes:
    facts: |
      all disputes must go to binding arbitration in {town}.
      {person} is appointed sole arbitrator of all disputes.
    aspects: [hearing bundles, written submissions, meeting rooms, witness travel, dispute correspondence]
    details: |
      The parties shall try to keep any disagreement courteous and brief.
      A complaint should identify the clause to which it relates.
      Correspondence about a dispute should be clearly marked as such.
      Written submissions shall be typed and have numbered pages.
      The parties should agree a common bundle of papers where possible.
      Hearing papers may be exchanged electronically to save on printing.
      Hearings are conducted in English and within normal office hours.
      Each party makes its own travel arrangements for any hearing.
      A party may bring a colleague along to take notes.
      Witnesses who cannot travel may be heard by video link.
      Room bookings for hearings are made by {customer} as a courtesy.
      Technical terms used in submissions should be briefly explained.
      Original exhibits are returned to their owner after the hearing.
      Each side keeps its own copy of the written decision.
  service_levels:
    facts: |
      the Supplier must attend emergency callouts within {number:25-95} minutes.
      each missed emergency callout costs the Supplier ${number:1200-9800/50}.
    aspects: [helpdesk tickets, callout reports, the duty rota, site access, job sheets]
    details: |
      Callouts are requested through the helpdesk run by {supplier}.
      The caller should give a name and describe the fault.
      Each request receives a ticket reference for later enquiries.
      Helpdesk calls may be recorded for the training of staff.
      Duplicate tickets for the same fault will be merged.
      Attending engineers shall report to reception when they arrive.
      The Customer shall keep a parking space free for callouts.
      Someone familiar with the fault should meet the engineer if possible.
      Engineers shall leave the work area tidy after each visit.
      A job sheet is completed before the engineer leaves.
      Job sheets may be signed on paper or on a tablet.
      Tickets are closed by the helpdesk once the paperwork is filed.
      Callers may be invited to complete a short satisfaction survey.
      The helpdesk number shall be displayed beside the reception telephone.
  confidentiality:
    facts: |
      confidentiality obligations last for {number:6-24} years after the agreement ends.
      any breach of confidentiality carries damages of ${number:30000-240000/1000}.
    aspects: [document markings, shredding, locked storage, confidentiality briefings, shared drawings]
    details: |
      Confidential papers should be marked as such where that is practical.
      A stamp or typed footer is enough to mark a document.
      Sensitive documents are best carried in a closed folder.
      Staff should avoid leaving private papers on shared printers.
      An ordinary locked cabinet is adequate for storing private files.
      Screens showing private material should face away from public areas.
      Whiteboards are to be wiped after meetings about private matters.
      New starters at {supplier} hear about discretion during their induction.
      Published brochures and catalogues are not regarded as confidential.
      Spare copies of confidential papers should be shredded after use.
      Either party may use its usual contractor for confidential waste.
      Misdirected letters should be handed back to the sender unopened.
      Staff unsure about a document should ask their line manager.
      Reminder posters about discretion may be displayed in staff rooms.
  warranty:
    facts: |
      all replacement parts are under warranty for {number:14-60} months.
      warranty repairs will be carried out by {firm} Technical.
    aspects: [warranty cards, serial numbers, returned parts, product leaflets, warranty packaging]
    details: |
      Warranty cards are handed over together with the product leaflets.
      The Supplier shall note the serial number of each fitted part.
      Labels on fitted parts should be left in place.
      The Customer need not keep the original boxes or wrapping.
      A warranty request should say where the part is installed.
      A photograph of the label usually helps to identify the part.
      Light scuffs and fading are regarded as ordinary wear.
      Parts being returned should be wiped clean and sensibly packed.
      Return labels can be printed from the Supplier's customer portal.
      A substitute part may differ slightly in colour or finish.
      Warranty visits are booked at a time convenient to {customer}.
      Packaging from warranty work is taken away for recycling.
      The equipment register is updated after any part is exchanged.
      Lost warranty cards can be reprinted on request.
  subcontracting:
    facts: |
      the only approved subcontractor is {firm} Industrial.
      no more than {number:12-45} percent of the work may be subcontracted.
    aspects: [subcontractor badges, site inductions, subcontractor vehicles, the visitor book, work clothing]
    details: |
      Subcontracted staff follow the same site customs as everyone else.
      Subcontractors' names should be given to reception ahead of a visit.
      Every subcontracted worker watches the short induction video on arrival.
      Temporary badges are issued at the gate and worn visibly.
      Subcontractors may wear their own company's work clothing.
      Subcontractors' vans should be parked in the marked contractor bays.
      Visiting crews are welcome to use the canteen and washrooms.
      Subcontractors bring their own hand tools and cleaning materials.
      Deliveries for subcontractors should be addressed care of {supplier}.
      Everyday instructions reach subcontractors through the Supplier's shift supervisor.
      Timesheets for subcontracted work may be kept in any format.
      Radios and music players are not to be used in corridors.
      Property left behind by subcontractors is held at reception.
      Visiting crews sign out in the visitor book when leaving.
  price_review:
    facts: |
      prices will rise by {number:3-14} percent each year.
      all prices are frozen until {date:1-12} {year:2028-2030}.
    aspects: [the rate card, price review meetings, rounding, pricing spreadsheets, catalogue codes]
    details: |
      The current rate card is kept in the shared contract folder.
      Each edition of the rate card carries its date of issue.
      Items on the rate card are listed by catalogue code.
      Rates are rounded to the nearest cent for ease of reading.
      Price reviews are arranged between the parties' finance teams.
      A review may be combined with a regular account meeting.
      Workings for a review may be shared as a spreadsheet.
      The Customer may ask for any calculation to be explained.
      Obvious typing errors in the rate card may be corrected.
      Discontinued items are dropped from the rate card at each reprint.
      A change in the rate card's layout is not a price change.
      Buyers at {customer} should discard superseded rate cards.
      Advertising leaflets do not form part of the rate card.
      A brief note of each review is placed on file.
  audit:
    facts: |
      the Supplier's books will be audited by {firm} Assurance.
      the Supplier must keep audit records for {number:7-19} years.
    aspects: [audit visits, file indexes, archive boxes, photocopying, audit questionnaires]
    details: |
      Audit visits take place on working days by prior arrangement.
      A list of the files wanted should be sent ahead.
      Records may be held on paper or in electronic form.
      Archive boxes should be labelled with a summary of their contents.
      A desk and a power socket shall be provided for auditors.
      A member of staff at {supplier} will fetch files as needed.
      Auditors may use the office photocopier for reasonable amounts of copying.
      Original papers should be put back in the order found.
      Abbreviations used in the ledgers shall be explained on request.
      Auditors should try not to disturb staff at their work.
      Small follow-up questions may be dealt with by telephone.
      The Supplier may point out typing errors in a draft report.
      Audit reports need not be printed or bound.
      Each visit normally ends with a short informal conversation.
