// The example table.

const LATITUDES = { Reykjavík: 64.1, Berlin: 52.5, Cairo: 30.0, Quito: -0.2, Ushuaia: -54.8 };
const DEGREE = Math.PI / 180;

/** The hours from sunrise to sunset through a year, as CSV. It leaves out refraction. */
export function daylight(): string {
  const rows = ["Date,City,Daylight (hours)"];
  for (const [city, latitude] of Object.entries(LATITUDES)) {
    for (let day = 0; day < 365; day += 4) {
      const declination = -23.44 * DEGREE * Math.cos((2 * Math.PI * (day + 10)) / 365);
      const hours = (24 / Math.PI) * Math.acos(-Math.tan(latitude * DEGREE) * Math.tan(declination));
      rows.push(`${new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10)},${city},${hours.toFixed(3)}`);
    }
  }
  return rows.join("\n");
}
