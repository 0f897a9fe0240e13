import { cached } from "../../model/collections";
import { closerOf, type Token } from "../../model/token";
import type { LayoutChange } from "./change";
import type { Program } from "./program";
import { type Declared, has, isData, isDefinedAt, isType, type RecordText, type WrittenType } from "./syntax";

/** What the words of a type come to, through its typedefs. */
export interface Meaning {
  /** The edited record, or one that holds it, if the type is made from that. */
  readonly holder: string | undefined;
  /** It has the holder inside its own bytes, and not behind a pointer. */
  readonly isByValue: boolean;
  readonly records: readonly RecordText[];
  readonly generics: readonly Declared[];
  /** The names in it that the project does not define, outermost first: `vector` and `float`. */
  readonly foreign: readonly string[];
  readonly pointers: number;
  readonly isReference: boolean;
}

const QUALIFIER =
  /^(const|volatile|restrict|static|extern|inline|typedef|mutable|register|virtual|explicit|friend|constexpr|consteval|constinit|thread_local|_Thread_local|struct|union|class|enum|typename|public|protected|private|global|local|constant|__(?!auto_type|int)\w+)$/;
const NAMES_VARIABLES = /^(decltype|typeof|__typeof(__)?|sizeof)$/;
const ATTRIBUTE = /^(__attribute__|__declspec|__align__|__launch_bounds__|alignas|_Alignas)$/;

/** The containers of the standard library and of Thrust that keep their elements on the heap. */
export const ALLOCATES =
  /^(vector|deque|list|forward_list|(unordered_)?(multi)?(map|set)|(priority_)?queue|stack|(unique|shared|weak)_ptr|(host|device)_vector)$/;
const REFERS = /^(span|initializer_list|reference_wrapper|function|device_ptr|(const_)?(reverse_)?iterator)$/;
const EMBEDS = /^(array|pair|tuple|optional)$/;

/** What a container calls the types that are made from its element's. */
const ELEMENT_TYPE =
  /^((value|mapped|key|element|first|second)_type|type|(const_)?(reference|pointer|(reverse_)?iterator))$/;

export function isContainer(name: string): boolean {
  return ALLOCATES.test(name) || REFERS.test(name) || EMBEDS.test(name);
}

/** Works out which types are made from the edited records. It is good for one round, as each may bind more templates. */
export class Types {
  private readonly meanings = new Map<WrittenType, Meaning>();
  private readonly holding = new Map<RecordText, boolean>();

  constructor(
    private readonly program: Program,
    private readonly change: LayoutChange,
    /** The holder that a template's parameter is given somewhere. */
    private readonly boundTo: (generic: Declared) => string | undefined,
  ) {}

  /** Whether a record is edited, or has an edited one inside its own bytes. */
  holds(record: RecordText): boolean {
    const known = this.holding.get(record);
    if (known !== undefined) return known;
    const isOwn = this.isEdited(record) || this.isTwin(record);
    this.holding.set(record, isOwn);
    const parts = [...record.bases, ...record.members.filter(isData)];
    const holds = isOwn || parts.some((part) => this.mayHold(part) && this.meaningOf(part).isByValue);
    this.holding.set(record, holds);
    return holds;
  }

  isEdited(record: RecordText): boolean {
    return this.change.members.some((member) => isDefinedAt(record, member));
  }

  /** The edit makes the record and its twin one type, so passing one for the other does no harm. */
  isTwin(record: RecordText): boolean {
    return this.change.twins.some((twin) => isDefinedAt(record, twin)) && !this.isEdited(record);
  }

  nameOf(record: RecordText): string {
    if (this.isTwin(record) || isDefinedAt(record, this.change.span)) return this.change.name;
    return (
      record.name ||
      `the ${record.keyword.text} on line ${record.keyword.file.positionAt(record.keyword.span.offset).line}`
    );
  }

  meaningOf(type: WrittenType): Meaning {
    return cached(this.meanings, type, () => this.workOut(type, new Set()));
  }

  /** A pointer back to a record that is still being worked out must not be asked what it points to. */
  private mayHold({ pointers, isReference, words }: WrittenType): boolean {
    return pointers === 0 && !isReference && !words.some(({ text }) => ALLOCATES.test(text) || REFERS.test(text));
  }

  private workOut(type: WrittenType, underWay: Set<WrittenType>): Meaning {
    underWay.add(type);
    const parts: Meaning[] = type.record ? [this.ofRecord(type.record)] : [];
    const { words } = type;
    let angles = 0;
    let pointers = type.pointers;
    let isReference = type.isReference;
    let isByValue = this.mayHold(type);
    for (let at = 0; at < words.length; at++) {
      const word = words[at] as Token;
      if (/^[<>]+$/.test(word.text)) angles += (word.text === "<" ? 1 : -1) * word.text.length;
      if (word.text === "*" && angles > 0) isByValue = false;
      if (ATTRIBUTE.test(word.text)) at = endOfBrackets(words, at + 1);
      if (
        word.kind !== "word" ||
        QUALIFIER.test(word.text) ||
        ATTRIBUTE.test(word.text) ||
        (words[at + 1]?.text === "::" && !this.isContainerAt(at, type))
      )
        continue;
      const found = this.ofWord(word.text, type, underWay);
      parts.push(...found);
      if (angles > 0) continue;
      pointers += found[0]?.pointers ?? 0;
      isReference ||= found[0]?.isReference ?? false;
    }
    underWay.delete(type);
    return {
      holder: parts.find(({ holder }) => holder)?.holder,
      isByValue: isByValue && parts.some((part) => part.isByValue),
      records: parts.flatMap(({ records }) => records),
      generics: parts.flatMap(({ generics }) => generics),
      foreign: parts.flatMap(({ foreign }) => foreign),
      pointers,
      isReference,
    };
  }

  /** `C::value_type` is made from the record if `C` is. */
  private isContainerAt(at: number, { words, scope, file }: WrittenType): boolean {
    const declared = this.program.lookup(words[at]?.text ?? "", scope, file, true);
    return ELEMENT_TYPE.test(words[at + 2]?.text ?? "") && declared.some(({ kind }) => kind !== "record");
  }

  private ofWord(word: string, type: WrittenType, underWay: Set<WrittenType>): Meaning[] {
    const found = this.program.lookup(word, type.scope, type.file, true);
    // `Outer::Inner` is not in scope by its last name.
    const nested =
      found.length === 0 && type.words.length > 2 ? this.program.membersOf(undefined, word).filter(isType) : [];
    const declared = [...found, ...nested].filter((each) => !underWay.has(each));
    if (declared.length === 0) {
      const variables = has(type, NAMES_VARIABLES) ? this.program.lookup(word, type.scope, type.file, false) : [];
      const meanings = variables
        .filter((each) => !underWay.has(each))
        .map((each) => this.ofBound(each) ?? this.workOut(each, underWay));
      return meanings.length > 0 ? meanings : [{ ...NOTHING, foreign: [word] }];
    }
    return declared.map((each) => {
      if (each.kind !== "generic") return this.workOut(each, underWay);
      const holder = this.boundTo(each) ?? this.workOut(each, underWay).holder;
      return {
        ...NOTHING,
        holder,
        isByValue: holder !== undefined,
        records: holder ? this.program.recordsNamed(holder) : [],
        generics: [each],
      };
    });
  }

  /** The type of an `auto` variable that is given a holder. */
  private ofBound(variable: Declared): Meaning | undefined {
    const holder = this.boundTo(variable);
    return holder ? { ...NOTHING, holder, isByValue: true, records: this.program.recordsNamed(holder) } : undefined;
  }

  private ofRecord(record: RecordText): Meaning {
    const holds = this.holds(record);
    return { ...NOTHING, holder: holds ? this.nameOf(record) : undefined, isByValue: holds, records: [record] };
  }
}

const NOTHING: Meaning = {
  holder: undefined,
  isByValue: false,
  records: [],
  generics: [],
  foreign: [],
  pointers: 0,
  isReference: false,
};

function endOfBrackets(words: readonly Token[], open: number): number {
  return words[open]?.text === "(" ? closerOf(words, open) : open - 1;
}

const SCALAR_BYTES: readonly [RegExp, number][] = [
  [/^(u?char|u?int8_t|bool)$/, 1],
  [/^(u?short( int)?|u?int16_t|half)$/, 2],
  [/^(u?int|u?int32_t|float|)$/, 4],
  [/^(double|long long( int)?|u?int64_t)$/, 8],
];

/** The size of a scalar or a vector that is the same on every target; otherwise NaN. */
export function bytesOf({ foreign, pointers, records }: Meaning): number {
  if (pointers > 0 || records.length > 0 || foreign.length === 0) return Number.NaN;
  const spelling = foreign.filter((word) => !/^(un)?signed$/.test(word)).join(" ");
  const [, lane = "", lanes = "1"] = /^(?:cl_)?(.*?)(2|4|8|16)?$/.exec(spelling.replace(/^cl_u?long/, "int64_t")) ?? [];
  return (SCALAR_BYTES.find(([name]) => name.test(lane))?.[1] ?? Number.NaN) * Number(lanes);
}

/** Equal for two spellings of one type. */
export function spellingOf({ foreign, records, pointers }: Meaning): string {
  return [...records.slice(0, 1).map(({ name }) => name), ...foreign].join(" ") + "*".repeat(pointers);
}
