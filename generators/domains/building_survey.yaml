title: "Building survey of {building}"
cast:
  building: "{firm} {House|Court|Mansions|Buildings}"
  caretaker: "{person}"
  assistant: "{person}"
scope: "at the {town} apartment block"
remarks: |
  Our photographs include a general view of {aspect}.
  {caretaker} pointed out {aspect} during the walk round.
  We made only a visual check of {aspect}.
  The site sketch shows the position of {aspect}.
  Residents made no particular comment on {aspect}.
  Ordinary cleaning should be enough for {aspect}.
  {assistant} took a few notes on {aspect}.
  We did not try to establish the age of {aspect}.
  The style of {aspect} is typical of the period.
  An earlier survey mentions {aspect} only in passing.
  There was enough light to see {aspect} clearly.
  The maintenance folder has a page about {aspect}.
  A little dust had gathered around {aspect}.
  We have seen similar examples of {aspect} in nearby buildings.
  No special tools were needed to examine {aspect}.
  The appearance of {aspect} is a matter of taste.
  Our checklist has a routine entry for {aspect}.
  The original drawings show {aspect} in outline only.
  We took no samples from {aspect} on this visit.
  The managing agent can answer everyday questions about {aspect}.
  Access to {aspect} was arranged without any difficulty.
  We could not find a maker's name on {aspect}.
  Future inspections can include {aspect} in the normal way.
  Any dimensions noted for {aspect} are only approximate.
  The glossary explains our terms for {aspect}.
  We returned briefly to {aspect} before leaving the site.
  The colour of {aspect} looks darker in our pictures.
  Nothing had to be moved for us to view {aspect}.
  A label would help visiting tradespeople to identify {aspect}.
topics:
  roof:
    facts: |
      the roof must be replaced at a cost of ${number:140000-460000/1000}.
      the roof will fail within {number:9-30} months unless it is replaced.
    aspects: [the roof hatch, the chimney pots, the ridge tiles, the gutter brackets, the weather vane]
    details: |
      The roof is pitched and covered in plain grey slates.
      We viewed the roof first from the street, using binoculars.
      {caretaker} opened the roof hatch on the top landing.
      The loft ladder is a little stiff but folds down fully.
      Some empty suitcases are stored just inside the loft.
      The ridge tiles are a slightly redder shade than the chimneys.
      A little moss grows on the slope facing north.
      The chimney pots are of several different patterns.
      A disused television aerial is still fixed to the rear stack.
      The gutters are painted black to match the downpipes.
      A tennis ball was seen lying in the front gutter.
      Pigeons were resting along the parapet during our visit.
      The weather vane appears to be purely decorative.
      We closed and bolted the roof hatch before coming down.
  foundations:
    facts: |
      the foundations have sunk by {number:32-118} millimetres.
      underpinning the foundations will cost ${number:210000-680000/1000}.
    aspects: [the brick plinth, the perimeter path, the trial pit, the flower beds, the air bricks]
    details: |
      The foundations are of a type common in this district.
      We walked round the base of the building in both directions.
      A low brick plinth runs along the foot of the walls.
      The lowest brickwork has been painted at some time in the past.
      A gravel path follows the side and rear elevations.
      Flower beds hide the footings along part of the front.
      A small trial pit was dug beside the rear corner.
      Some turf was lifted carefully and set aside on a sheet.
      The topsoil by the footings is dark and contains fragments of old crockery.
      {assistant} held the staff while we took our levels.
      The front doorstep served as a convenient reference point.
      Our chalk marks on the brickwork will wash off in rain.
      A few dry leaves were brushed away from the air bricks.
      Any ground that we disturbed was raked level afterwards.
  wiring:
    facts: |
      unsafe wiring was found in {number:11-39} apartments.
      the building must be completely rewired by {date:1-12}.
    aspects: [the meter cupboard, the light switches, the circuit labels, the corridor lamps, the doorbell panel]
    details: |
      The electricity supply enters the building beside the front steps.
      The meters are grouped in a cupboard off the entrance hall.
      The electrical cupboard opens with a standard square key.
      A mop and bucket were moved so we could see the meters.
      Circuit labels are handwritten in several different inks.
      An electrician's business card is pinned beside the fuse board.
      Most light switches in the common areas are white plastic.
      A brass switch plate survives near the main staircase.
      The corridor lamps have round shades of frosted glass.
      The light bulbs vary a little in warmth of colour.
      Spare bulbs are kept on a shelf by {caretaker}.
      The cleaner uses a socket on each landing for vacuuming.
      Some name cards on the doorbell panel have faded.
      Residents were told beforehand that we would look at the electrics.
  heating:
    facts: |
      a new boiler is needed and will cost ${number:38000-96000/500}.
      the boiler was condemned as dangerous by {firm} Heating.
    aspects: [the boiler room door, the hall radiators, the pipe labels, the heating timer, the instruction booklet]
    details: |
      Heating is supplied from a boiler room at the rear.
      The boiler is reached by a short flight of concrete steps.
      The boiler room floor is painted red and recently swept.
      An instruction booklet hangs from a hook by the door.
      The heating pipes are marked with coloured bands and arrows.
      A diagram of the pipework is framed on the wall.
      The timer is a dial type with small plastic pegs.
      {caretaker} adjusts the heating when the clocks go forward or back.
      Radiators in the halls are of the traditional column pattern.
      The skirting heaters are painted cream to match the walls.
      A shelf above the lobby radiator is used for parcels.
      The radiator key is kept in a jar in the office.
      Residents' preferences about room temperature naturally vary.
      We left all the heating controls as we found them.
  asbestos:
    facts: |
      asbestos was found in {number:14-52} ceilings.
      {firm} Environmental must remove asbestos from the ceilings.
    aspects: [the ceiling roses, the cornices, the ceiling paint, the access panels, the landing ceilings]
    details: |
      Ceiling materials were checked as a routine part of the survey.
      Most ceilings are painted white with a matt finish.
      The entrance hall ceiling has a simple moulded cornice.
      A plaster rose surrounds the light above the stairs.
      The ceilings become slightly lower on the upper floors.
      We reached the ceilings from a lightweight folding platform.
      Dust sheets were laid over the carpets beforehand.
      Small samples were taken from corners that are rarely noticed.
      Each ceiling sample was sealed in a bag and labelled by {assistant}.
      The sampling points were touched in with white filler.
      Our small patches may look a shade brighter until painted.
      Sample positions are shown by small circles on our plan.
      The laboratory's standard terms are reproduced in the appendix.
      Furniture moved during the sampling was put back in place.
  damp:
    facts: |
      damp has made {number:6-21} basement rooms unfit to live in.
      waterproofing the basement will cost ${number:52000-135000/500}.
    aspects: [the basement stairs, the storage cages, the basement floor tiles, the light wells, the laundry shelves]
    details: |
      The basement extends beneath most of the building.
      The basement is reached through a door under the main staircase.
      The basement corridor has whitewashed walls and a tiled floor.
      Light wells at the front let in a little daylight.
      Residents keep bicycles and boxes in wire storage cages.
      A shared laundry occupies the corner nearest the garden.
      Some washing was hanging in the basement during our visit.
      We took moisture readings with a small handheld meter.
      Our moisture probe leaves tiny pinholes that are hard to see.
      Readings were taken at regular intervals along the basement walls.
      {assistant} wrote the moisture readings on a copy of the floor plan.
      A stack of folding chairs was shifted to reach the corner.
      The old coal chute now has a decorative iron cover.
      We switched off the basement lights on our way out.
  elevator:
    facts: |
      the elevator has been out of service since {date:1-12}.
      the elevator needs a new motor costing ${number:21000-49000/250}.
    aspects: [the elevator mirror, the call buttons, the landing doors, the floor indicator, the elevator carpet]
    details: |
      The elevator stands in the well of the main staircase.
      The elevator car is lined with panels of imitation walnut.
      A mirror covers the upper half of the car's back wall.
      There is a brass handrail, polished smooth by use.
      The floor of the car has a dark blue carpet.
      The call buttons are round, with engraved numerals.
      A dial above the lobby doors serves as the floor indicator.
      The landing doors are painted to match the corridors.
      A few scuffs on the door frames suggest past furniture moves.
      Quilted covers for the car are stored in the office.
      A small frame inside the car holds residents' notices.
      {caretaker} lent us the key to the elevator machine room.
      The elevator logbook is kept in a plastic sleeve.
      We did not enter the shaft, as is our normal practice.
  fire_safety:
    facts: |
      a total of {number:16-57} fire doors failed inspection.
      the fire escape must be rebuilt by {date:1-12}.
    aspects: [the exit signs, the extinguisher stands, the fire notices, the stair handrails, the door plates]
    details: |
      We walked the escape routes from the top floor downwards.
      Fire notices are displayed in clip frames on each landing.
      The evacuation instructions carry the managing agent's previous logo.
      Exit signs are of the familiar green and white design.
      A few direction arrows are mounted slightly off centre.
      Extinguishers stand on red plastic bases near the stairs.
      Each extinguisher has a paper service tag tied to its handle.
      An old sand bucket is now used for umbrellas.
      The doors along the escape routes have brushed steel push plates.
      {assistant} marked each door on the plan as we passed.
      The assembly point is by the tree across the street.
      New residents get a fire safety leaflet with their keys.
      The fire logbook sits on a shelf in the lobby office.
      {caretaker} accompanied us for this part of the inspection.
  windows:
    facts: |
      a total of {number:44-160} window frames are rotten.
      {firm} Glazing has been hired to replace every window.
    aspects: [the window catches, the stair window, the window boxes, the stone sills, the landing blinds]
    details: |
      The windows are mostly sliding sashes, painted white outside.
      The windows facing the street are taller than those behind.
      The stair window has a border of coloured glass.
      The landings get a pleasant light in the afternoon.
      Bathroom windows are glazed with a rippled pattern for privacy.
      The window catches are a mixture of brass and chrome.
      Outside sills are of stone, with a groove beneath.
      Several residents keep herbs or geraniums in window boxes.
      Curtains and blinds belong to residents and were not inspected.
      Ornaments were lifted from some ledges with the owners' permission.
      The upper windows were viewed from inside only.
      A window cleaner calls regularly and works from the ground.
      Our window schedule runs clockwise from the front door.
      Any window that we opened was closed again afterwards.
  drains:
    facts: |
      tree roots have crushed {number:13-62} metres of the main drain.
      repairing the collapsed main drain will cost ${number:17000-37000/250}.
    aspects: [the manhole covers, the yard gully, the garden tap, the vent pipe, the water butt]
    details: |
      The drains run under the rear yard towards the street.
      The drainage route is shown by a dashed line on our plan.
      The manhole covers are cast iron with a diamond pattern.
      A planter had to be rolled off the nearest cover.
      {assistant} set out cones while the covers were raised.
      We looked along the drains with a small camera on a cable.
      The camera equipment was powered from a socket in the shed.
      Water from the garden tap was used to show the flow.
      A harmless green dye helped us tell the branches apart.
      The yard gully has a plastic grating that lifts out.
      A water butt collects rain from the shed for the garden.
      The drain vent pipe is painted to blend with the wall.
      The camera recording can be supplied as a video file.
      We rinsed down the yard when the drainage check was finished.
  valuation:
    facts: |
      the building is valued at ${number:3100000-9800000/10000}.
      the building has lost {number:12-38} percent of its value.
    aspects: [the entrance lobby, the street frontage, the shared garden, the room layouts, the name sign]
    details: |
      Our valuation of {building} follows the usual comparative method.
      Floor areas were measured to the inside face of the walls.
      Cupboards and corridors were treated in the customary way.
      We spoke informally with local agents about the neighbourhood.
      Local sales brochures are kept in our working file.
      The street is mainly residential, with a few small shops.
      A bus stop and a postbox are within easy walking distance.
      Buyers in the area tend to like a shared garden.
      The entrance lobby gives a tidy first impression.
      Residents' furniture and decorations play no part in the valuation.
      We have not counted the garden shed as floor space.
      The figures were checked for arithmetic by {assistant}.
      Valuation terms are defined at the back of this report.
      A location map is included for readers unfamiliar with the district.
  balconies:
    facts: |
      a total of {number:8-33} balconies are at risk of collapse.
      city inspector {person} has ordered all balconies closed.
    aspects: [the balcony railings, the balcony tiles, the privacy screens, the balcony lamps, the awning hooks]
    details: |
      The balconies are on the garden side of the building.
      Each balcony has a glazed door from the living room.
      The balconies get most of their sun in the late afternoon.
      The railings have a simple scroll pattern and are painted green.
      The shade of the paintwork varies a little between floors.
      Balcony floors are finished in small terracotta tiles.
      Frosted screens give some privacy between neighbouring balconies.
      Hooks in the wall suggest that awnings were once fitted.
      Some balconies have a lantern beside the door.
      A climbing rose has been trained towards the lowest railing.
      We noticed a bird feeder hanging from an upper balcony.
      The balcony undersides were photographed from the lawn.
      {caretaker} helped us match each balcony to its apartment.
      Balconies are lettered from left to right in our sketches.
