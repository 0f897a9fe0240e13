struct reading {
    int sensor;
    long microjoules;
};

kernel void add_reading(struct reading latest, global long *totals)
{
    totals[latest.sensor] += latest.microjoules;
}
